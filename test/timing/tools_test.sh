# shellcheck shell=bash
# gputime trace summary, and gputime trace merge.
# shellcheck source=test/timing/common.bash
source "$SOURCES/test/timing/common.bash"

# The first is laid out as PyTorch's are, and the spans of the second lie in one of its kernels.
torch=$SOURCES/test/timing/fixtures/torch.json
spans=$SOURCES/test/timing/fixtures/spans.json
format_1=$SOURCES/test/timing/fixtures/format_1.json

test_a_summary_has_a_row_for_each_name_and_track() {
  {
    echo '[{"ph":"B","name":"pair","tid":1,"ts":1},{"ph":"E","tid":1,"ts":3.5e0},'
    seq 200 | sort -R | awk '{ printf "{\"ph\":\"X\",\"name\":\"a\\u001b\",\"tid\":%d,\"ts\":0,\"dur\":%d},\n", 2 + ($1 > 199), $1 }'
    echo '{"ph":"M","name":"thread_name","tid":2,"args":{"track":"late"}}]'
  } >trace.json
  expect 0 gputime trace summary trace.json
  prints 'track      count         total us    median us  99th pct us  name
late         199        19900.000      100.000      198.000  a\x1B
               1          200.000      200.000      200.000  a\x1B
               1            2.500        2.500        2.500  pair'
  expect 0 gputime trace summary --json "$spans"
  holds ../out '. == {dropped: 2, open: [], totals: [
    {track: "producer", name: "load", count: 2, total_ns: 14000, median_ns: 7000, p99_ns: 10000},
    {track: "producer", name: "done", count: 1, total_ns: 0, median_ns: 0, p99_ns: 0}]}'
}

test_every_spelling_of_a_time_is_read_alike() {
  for time in 12 12. 12.0 12.000 12.0004 1.2e1 '"12"' 0000000000000012 11.9996; do
    echo "{\"ph\":\"X\",\"name\":\"a\",\"ts\":0,\"dur\":$time},"
  done | sed '1s/^/[/; $s/$/{"ph":"X","name":"b","ts":0,"dur":0.05}]/' >trace.json
  expect 0 gputime trace summary --json trace.json
  holds ../out '.totals | map([.count, .total_ns, .p99_ns]) == [[9, 108000, 12000], [1, 50, 50]]'
}

test_spans_go_under_their_kernels() {
  expect 0 gputime trace merge "$spans" "$torch" -o both.json
  never_says .
  holds both.json '.baseTimeNanoseconds == 1797000000000000000 and .deviceProperties[0].id == 0' \
    'events("span") | map([.pid, .ts]) == [[0, 11.501], [0, 31.5], [0, 42.5]]' \
    'events("cuda_runtime") | map([.ts, .dur, .args["Input Dims"]]) == [[0.001, 5.25, [[2, 3], []]]]' \
    'any(.traceEvents[]; .pid == 0 and .args.name == "SM 3 warp 1, producer")' '.otherData.dropped == 2'
  expect 0 gputime trace summary both.json
  says '^producer +2 +14.000 .* load$' '^kernel +1 +40.000 .* void gemm'
}

test_spans_that_lack_a_kernel_are_kept_and_noted() {
  sed 's/"ts":20,/"ts":200,/' "$spans" >late.json
  expect 0 gputime trace merge "$torch" late.json -o both.json
  warns 'late.json: 1 of its 3 spans lie in no kernel'
  holds both.json 'events("span") | length == 3'
}

# Both ranks have the same GPU numbers, streams and arrows, and their kernels run at the same time.
test_ranks_stay_apart() {
  sed 's/"rank": 0/"rank": 1/; s/700\b/701/g' "$torch" >torch.1.json
  sed 's/"pid":700/"pid":701/; s/load/store/' "$spans" >spans.1.json
  expect 0 gputime trace merge spans.1.json "$torch" "$spans" torch.1.json -o all.json
  # shellcheck disable=SC2016
  holds all.json '[.traceEvents[] | select(.name == "process_name") | {(.args.name): .pid}] as $pids
    | events("span") | map(select(.ph == "X") | [.name, .pid]) | unique
      == [["load", ($pids | add["rank 0: python3"])], ["store", ($pids | add["rank 1: python3"])]]' \
    'events("kernel") | map(.pid) | unique | length == 4' 'events("span") | map(.tid) | unique | length == 2' \
    '[.traceEvents[] | select(.cat == "ac2g").id] | group_by(.) | map(length) == [2, 2]'
  expect 0 gputime trace merge "$spans" spans.1.json -o ours.json
  holds ours.json 'events("span") | map(.pid) | unique | length == 2' 'any(.traceEvents[]; .args.name == "spans.1.json: SM 3")'
}

# Its times count from this machine's boot, so PyTorch's trace is made to match.
test_the_first_format_opens_whole() {
  expect 0 gputime trace summary "$format_1"
  says '^span +9 .* inner$' '^span +3 .* 69.604 +86.049  outer$' '^test +1 +225.697 .* Spans.Nest$'
  read -r uptime _ </proc/uptime
  echo "{\"baseTimeNanoseconds\": $((EPOCHSECONDS - ${uptime%.*}))000000000, \"traceEvents\": [
    {\"ph\": \"X\", \"cat\": \"kernel\", \"pid\": 0, \"tid\": 7, \"ts\": 1307461994, \"dur\": 2e8}]}" >torch.json
  expect 0 gputime trace merge torch.json "$format_1" -o both.json
  holds both.json 'events("span") | length == 12 and all(.pid == 0)' 'names("test") == ["Spans.Nest"]' \
    'events("span") | .[1].from - .[0].from == 40510'
}

test_traces_are_read_as_they_are_kept() {
  expect 0 gputime trace summary "$torch"
  mv ../out expected
  gzip <"$torch" >torch.json.gz
  { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$torch"; } >'saved on Windows.JSON'
  expect 0 gputime trace merge torch.json.gz -o new/copy.json.gz
  expect 0 gzip -t new/copy.json.gz
  for file in torch.json.gz 'saved on Windows.JSON' new/copy.json.gz; do
    expect 0 gputime trace summary "$file"
    prints "$(cat expected)"
  done
  expect 0 gputime trace summary /dev/stdin < <(cat torch.json.gz)
  prints "$(cat expected)"
}

test_what_is_no_trace_is_refused() {
  : >empty
  echo '{"benchmarks": []}' >other.json
  head -c 600 "$torch" >short.json
  gzip <"$torch" | head -c -4 >short.json.gz
  sed '10s/,$//' "$torch" >damaged.json
  for case in 'empty: it is not a trace' 'other.json: it is not a trace' 'short.json: .*cut short' \
    'short.json.gz: unexpected end' 'damaged.json:11: .*damaged' 'missing: No such file' '.: Is a directory' \
    "$IMAGES/spans: it is not a trace"; do
    refuses "$case" gputime trace summary "${case%%:*}"
    refuses "$case" gputime trace merge "$spans" "${case%%:*}" -o out.json
  done
  [[ ! -e out.json ]] || fail "a merge that failed left a file"
  for words in '' summary 'summary a b' 'merge a' 'merge a -o' 'summary -o a' 'sum a'; do
    # shellcheck disable=SC2086
    refuses 'summary \[--json\] FILE' gputime trace $words
  done
}

test_a_merge_loses_nothing() {
  cp "$torch" "$spans" .
  gzip -k torch.json
  refuses 'also an input' gputime trace merge torch.json spans.json -o ./spans.json
  refuses 'would be overwritten' gputime trace merge spans.json -o torch.json
  refuses 'would be overwritten' gputime trace merge spans.json -o torch.json.gz
  refuses 'named twice' gputime trace merge spans.json ./spans.json -o out.json
  refuses 'could not be written' gputime trace merge spans.json -o /dev/full
  expect 0 cmp torch.json "$torch"
  expect 0 cmp spans.json "$spans"
  for _ in new old; do expect 0 gputime trace merge torch.json spans.json -o out.json.gz; done
}
