/* What the queue's search needs of its storage. */
#ifndef HPCR_MATCH_QUEUE_MEMORY_H
#define HPCR_MATCH_QUEUE_MEMORY_H

#include "match/queue.h"

/* Moves the entries to the lowest slots, with no gaps, and forgets the bins. */
void hpcr_queue_compact(hpcr_queue *queue);

#endif
