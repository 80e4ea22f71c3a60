/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* The ELF notes of a code object. */
#ifndef OBJECT_NOTES_H
#define OBJECT_NOTES_H

#include "object.h"

/* Adds the kernels of the metadata, and the target of an early object that names it only there. */
int notes_read(struct code_object *object, struct failure *failure);

#endif
