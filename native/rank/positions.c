#include "rank/positions.h"

#include <inttypes.h>
#include <stdio.h>

#include "rank/channel.h"
#include "rank/ledgers.h"

static void write_partner(FILE *out, const char *name, hpcr_partner partner) {
  if (partner.rank <= HPCR_NOBODY) return;
  fprintf(out, ",\"%s\":{\"rank\":", name);
  if (partner.rank >= 0) {
    fprintf(out, "%d", partner.rank);
  } else {
    fputs(partner.rank == HPCR_ANYONE ? "\"any\"" : "null", out);
  }
  if (partner.tag >= 0) {
    fprintf(out, ",\"tag\":%d}", partner.tag);
  } else {
    fputs(",\"tag\":\"any\"}", out);
  }
}

static void write_partners(FILE *out, const hpcr_call_facts *call) {
  if (call->details & HPCR_HAS_TO) write_partner(out, "to", call->to);
  if (call->details & HPCR_HAS_FROM) write_partner(out, "from", call->from);
}

/* With several threads, another may have been given a handle that this one's notes still have. */
static void write_awaited(FILE *out, const hpcr_ledger *ledger, bool is_only_thread) {
  const hpcr_call_facts *call = &ledger->position.call;
  const hpcr_call_facts *note = &ledger->request_notes[hpcr_request_note_index(call->request)];
  fprintf(out, ",\"requests\":%d", call->requests);
  if (call->requests != 1 || !is_only_thread || !note->request || note->request != call->request ||
      note->function >= HPCR_FUNCTION_COUNT)
    return;
  hpcr_message_text(out, "origin", hpcr_function_name(note->function), SIZE_MAX);
  write_partners(out, note);
}

static void write_thread(FILE *out, const hpcr_entry *entry, const hpcr_ledger *ledger) {
  const hpcr_position *position = &ledger->position;
  const hpcr_function function = position->call.function;
  const bool is_inside = position->frame != 0;
  fprintf(out, "{\"ns\":%" PRIu64, hpcr_lived_since(entry, position->seen_ns));
  hpcr_message_text(out, "function", hpcr_function_name(function), SIZE_MAX);
  hpcr_message_flag(out, "isInside", is_inside);
  if (!entry->profile.was_paused)
    fprintf(out, ",\"call\":%" PRIu64, hpcr_function_tally(ledger, function).calls + is_inside);
  if (position->call.details & HPCR_HAS_REQUESTS) {
    write_awaited(out, ledger, !entry->profile.ledgers[1]);
  } else {
    write_partners(out, &position->call);
  }
  fputc('}', out);
}

char *hpcr_describe_moment(int board_fd, const hpcr_entry *entry) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out) return NULL;
  const char *separator = "";
  fprintf(out, "\"wallNs\":%" PRIu64 ",\"threads\":[",
          entry->profile.counted_ns + hpcr_lived_since(entry, entry->profile.counting_since_ns));
  for (size_t number = 0; number < HPCR_MOST_LEDGERS; number++) {
    const hpcr_ledger *ledger = hpcr_read_ledger(board_fd, entry, number);
    if (!ledger || !ledger->position.seen_ns ||
        ledger->position.call.function >= HPCR_FUNCTION_COUNT)
      continue;
    fputs(separator, out);
    write_thread(out, entry, ledger);
    separator = ",";
  }
  fputc(']', out);
  fclose(out);
  return text;
}
