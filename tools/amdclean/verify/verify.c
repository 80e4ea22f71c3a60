// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "device/wipe.h"
#include "system/clock.h"
#include "verify.h"

static struct failure *failure_of(struct verification *verification)
{
	return &verification->outcome->failure;
}

/* An odd step, so that no planting can be taken for an earlier one. */
static int plant(struct verification *verification, struct amdclean_gpu *gpu)
{
	verification->outcome->doing = "planting canaries";
	verification->seed += 0x9e3779b9;
	return fail_on_gpu_error(
		failure_of(verification), "planting canaries",
		survey_plant(gpu, verification->seed, &verification->round->planted));
}

static int probe(struct verification *verification, struct amdclean_gpu *gpu,
		 struct findings *findings)
{
	verification->outcome->doing = "probing";
	return fail_on_gpu_error(failure_of(verification), "probing",
				 survey_probe(gpu, verification->seed, findings));
}

static int plant_step(struct verification *verification, struct amdclean_gpu *gpu)
{
	return plant(verification, gpu) ?: verification->ops->leaving(verification, gpu);
}

/* The positive control shows that the probe can see residue here. It spoils some, hence twice. */
static int control_and_plant_step(struct verification *verification, struct amdclean_gpu *gpu)
{
	struct findings *control = &verification->round->control;
	const char *lacking = NULL;
	int err = survey_gauge_room(gpu, &lacking);

	if (fail_for_lack(failure_of(verification), lacking) ||
	    fail_on_gpu_error(failure_of(verification), "sizing the files", err))
		return -1;
	if (plant(verification, gpu) || probe(verification, gpu, control) ||
	    fail_on_gpu_error(failure_of(verification), "sizing the files",
			      survey_gauge_brim(gpu, &control->coverage)))
		return -1;
	return plant_step(verification, gpu);
}

static int wipe_step(struct verification *verification, struct amdclean_gpu *gpu)
{
	struct amdclean_clean_report report;

	return wipe(gpu, &report, failure_of(verification));
}

/*
 * A payload that left nothing proves nothing, so look before the cleaner does its work. With no
 * cleaner, the next process's look is that check, and finds the few rows that this one would spoil.
 */
static int payload_step(struct verification *verification, struct amdclean_gpu *gpu)
{
	if (wipe_step(verification, gpu) || verification->ops->payload(verification, gpu))
		return -1;
	if (verification->outcome->cleaner != CLEANER_NONE &&
	    probe(verification, gpu, &verification->round->control))
		return -1;
	return verification->ops->leaving(verification, gpu);
}

static int probe_step(struct verification *verification, struct amdclean_gpu *gpu)
{
	if (probe(verification, gpu, &verification->round->after))
		return -1;
	verification->round->probed = true;
	return verification->ops->arrived(verification, gpu);
}

/* Returns the time that the cleaner took, in @pause. */
static int cleaned_round(struct verification *verification, step_fn *first, u64 *pause)
{
	const struct verify_ops *ops = verification->ops;
	bool ours = verification->outcome->cleaner == CLEANER_DIRECT;
	u64 start;

	if (ops->step(verification, first))
		return -1;
	verification->outcome->doing = "cleaning";
	start = clock_now();
	if (ours ? ops->step(verification, wipe_step) : ops->clean(verification))
		return -1;
	*pause = clock_now() - start;
	return ops->step(verification, probe_step);
}

/*
 * Another job, a reset or a power-down erases canaries too. So leave them for as long as the
 * cleaner took, without it: they must all survive.
 */
static enum verdict rehearse(struct verification *verification, u64 pause)
{
	verification->round = &verification->other;
	if (verification->ops->step(verification, plant_step))
		return VERDICT_UNKNOWN;
	clock_sleep(pause);
	if (verification->ops->step(verification, probe_step))
		return VERDICT_UNKNOWN;
	return judge_rehearsal(&verification->other, verification->outcome);
}

/* The canaries are gone: was it the cleaner's doing? */
static enum verdict credit_cleaner(struct verification *verification, u64 pause)
{
	switch (verification->outcome->cleaner) {
	case CLEANER_DIRECT:
	case CLEANER_DRIVER:
		return rehearse(verification, pause);
	case CLEANER_MODULE:
		/* ops->arrived() has seen its counters. */
		return VERDICT_CLEAN;
	case CLEANER_ISOLATION:
		fail(failure_of(verification), "erased",
		     "the canaries are gone, but amdgpu's isolation leaves no record that it cleaned. To test its shader, turn it off and use --cleaner driver");
		break;
	case CLEANER_NONE:
		fail(failure_of(verification), "erased",
		     "the canaries are gone, but this host has no cleaner: another job or a power-down erased them, and will not always. Load the module: modprobe amdclean");
		break;
	}
	return VERDICT_UNKNOWN;
}

static enum verdict test_canaries(struct verification *verification)
{
	enum verdict verdict;
	u64 pause = 0;
	int err;

	verification->round = &verification->canaries;
	err = cleaned_round(verification, control_and_plant_step, &pause);
	if (!verification->canaries.probed)
		return VERDICT_UNKNOWN;
	/* A canary that was found counts, whatever else came in between. */
	verdict = judge_canaries(&verification->canaries, verification->outcome);
	if (verdict != VERDICT_CLEAN)
		return verdict;
	return err ? VERDICT_UNKNOWN : credit_cleaner(verification, pause);
}

static enum verdict test_payload(struct verification *verification)
{
	u64 pause;

	verification->round = &verification->other;
	memset(verification->round, 0, sizeof(*verification->round));
	if (cleaned_round(verification, payload_step, &pause))
		return VERDICT_UNKNOWN;
	return judge_payload(&verification->other, &verification->canaries, verification->outcome);
}

enum verdict verify(struct verification *verification)
{
	const struct failure *failure = failure_of(verification);
	enum verdict verdict = test_canaries(verification), of_payload;

	if (!verification->ops->payload || *failure->reason)
		return verdict;
	of_payload = test_payload(verification);
	/* A payload that failed or left nothing is a mistake of the user's, which a leak would hide. */
	if (!strcmp(failure->reason, "payload"))
		return VERDICT_UNKNOWN;
	return verdict_of_both(verdict, of_payload);
}
