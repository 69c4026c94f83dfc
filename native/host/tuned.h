/* Hands Open MPI's tuned component the rules in HPCR_TUNED_RULES, which has a rules file's numbers.
 * It reads them only from a file, and hosts may share no file system, so each rank makes its own.
 */
#ifndef HPCR_HOST_TUNED_H
#define HPCR_HOST_TUNED_H

/* Before the host's MPI_Init, and after it. */
void hpcr_tuned_offer_rules(void);
void hpcr_tuned_withdraw_rules(void);

#endif
