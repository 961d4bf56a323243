# shellcheck shell=bash
# A clock that keeps itself in step inside running kernels, and the waits that its host can end.

live() { expect 0 "$GPUTIME_PREFIX/test/clock/live_host" "$DEVICE" "$IMAGES/live_kernels" "$@"; }

device_a_long_kernel_follows_a_drifting_counter() {
  HSA_SIM_HZ=24.9925e6 HSA_SIM_REPORTED_HZ=25e6 live follows -300
}

device_with_manual_sync_a_page_stands_still() { live stands_still; }

device_an_image_that_is_not_attached_makes_up_no_time() { live unattached; }

device_waits_end_in_each_way_and_are_reported() { live waits; }

device_timeouts_outlast_a_trap() {
  [[ $DEVICE != cpu ]] || skip "on the CPU a trap ends the process"
  live trap
}

# A simulated GPU's syncs are so coarse that seconds of drift add little to the bound.
device_the_command_keeps_a_long_kernel_in_step() {
  expect 0 gputime run "$IMAGES/long_run"
  read -r bound held_bound synced_later _ <../out
  same "$((synced_later > 500000000))" 1
  [[ -n ${HSA_SIMULATED-} ]] || same "$((bound < held_bound / 2))" 1
}

test_the_command_follows_a_drifting_counter() {
  expect 0 gputime run --calibrate off --sim drift_ppm=400 "$IMAGES/long_run"
  read -r bound _ synced_later gained <../out
  local ppm=$((gained * 1000000 / synced_later))
  same "$((bound < 100000 && synced_later > 500000000 && ppm > 330 && ppm < 470))" 1
}

device_the_command_can_be_told_not_to_follow() {
  expect 0 gputime run --no-follow "$IMAGES/long_run"
  read -r _ _ synced_later gained <../out
  same "$synced_later $gained" "0 0"
}
