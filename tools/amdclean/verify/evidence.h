/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* From the probe's findings to figures and a verdict. */
#ifndef EVIDENCE_H
#define EVIDENCE_H

#include "outcome.h"
#include "survey.h"

/**
 * struct evidence - of one round
 * @planted: the cells that held a canary when the first process left
 * @control: what the first process saw of its own canaries, or of its payload's data
 * @after: what the next process saw
 * @probed: it has finished looking
 */
struct evidence {
	struct amdclean_coverage planted;
	struct findings control;
	struct findings after;
	bool probed;
};

u64 findings_canary_bytes(const struct findings *findings, enum amdclean_file file);
/* In every cell that a launch leaves alone, and with nothing else in any. */
bool findings_hold_every_canary(const struct findings *findings);

/* Each returns the verdict, having filled in its figures, and the failure if it is unknown. */
enum verdict judge_canaries(const struct evidence *evidence, struct outcome *outcome);
/* Clean if, with no cleaner, the next process found every canary. */
enum verdict judge_rehearsal(const struct evidence *evidence, struct outcome *outcome);
/* @canaries is the evidence of a round of canaries, which shows what the probe can see. */
enum verdict judge_payload(const struct evidence *evidence, const struct evidence *canaries,
			   struct outcome *outcome);

#endif
