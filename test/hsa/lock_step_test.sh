# shellcheck shell=bash
# One lane gives up while its neighbours loop. Each run has a limit, so that a failure leaves nothing
# spinning on the GPU.

device_one_lane_ends_the_program() {
  local run=(gputime run --timeout 60s --threads 4 "$IMAGES/gives_up")
  needs_lanes_to_exit "$IMAGES/gives_up"
  expect 7 "${run[@]}" exit
  expect 8 "${run[@]}" late
  expect 134 "${run[@]}" abort
  expect 134 "${run[@]}" check
  warns 'Assertion .* failed'
}
