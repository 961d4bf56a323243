# The track of each row of spans, by its thread number.
def span_rows: [.traceEvents[] | select(.ph == "M" and .args.track) | {(.tid | tostring): .args.track}] | add // {};

# The complete events of one category, with their ends in nanoseconds on CLOCK_MONOTONIC. Those of
# "span" get their track, and marks are among them.
def events($category):
  span_rows as $rows | (1000 * (.otherData.base_us // 0)) as $base
  | [.traceEvents[] | select(.ph == "X" or .ph == "i") | .track = $rows[.tid | tostring]
     | select((if .track then "span" else .cat end) == $category)
     | .from = $base + (.ts * 1000 | round) | .to = .from + ((.dur // 0) * 1000 | round)];

def names($category): events($category) | map(.name);

# Whether there are some of $inner, and each lies in one of $outer.
def nest($inner; $outer; $slack_ns):
  ($inner | length > 0)
  and all($inner[]; . as $a | any($outer[]; .from - $slack_ns <= $a.from and $a.to <= .to + $slack_ns));

# Spans are in launches, to within the error bound, and the launches of tests in their tests.
def nested:
  nest(events("span"); events("launch"); .otherData.error_ns)
  and nest(events("launch") | map(select(.name | startswith("gputime_kernel"))); events("test"); 0);

# What Perfetto needs: a thread has one process and a name, and its events never half overlap.
def viewable:
  [.traceEvents[] | select(.name == "thread_name" and .ph == "M").tid] as $named
  | events("span") + events("launch") + events("test") | group_by(.tid)
  | all(.[]; . as $row | all(.[]; . as $a
      | .pid == $row[0].pid and ($named | index($a.tid)) != null
        and all($row[]; (.from < $a.from and $a.from < .to and .to < $a.to) | not)));
