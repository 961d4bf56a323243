# shellcheck shell=bash
# The host API and the examples, on an NVIDIA GPU.
# shellcheck source=test/embed/common.bash
source "$SOURCES/test/embed/common.bash"

needs_gpu_and_nvcc() {
  [[ $DEVICE == cuda ]] || skip "this is for NVIDIA GPUs"
  find_cuda || skip "there is no nvcc"
}

build_host_cases() {
  echo '#include <gputime.h>' >no_kernels.cu
  expect 0 "${nvcc[@]}" "$@" "$fixtures"/{cuda_host,kernel}.cu no_kernels.cu "${library[@]}" "-L$cuda_stubs" -lcuda
}

device_host_api_keeps_its_promises() {
  needs_gpu_and_nvcc
  build_host_cases
  expect 0 "${nvcc[@]}" -cubin -o module "$fixtures/kernel.cu"
  for case in files contexts refusals attach_beside captures reset forks no_step_back threads; do
    expect 0 ./a.out "$case" module
  done
}

device_relocatable_code_gets_the_page() {
  needs_gpu_and_nvcc
  build_host_cases -rdc=true
  expect 0 ./a.out files
}

device_runtime_example_is_in_order() {
  needs_gpu_and_nvcc
  expect 0 "${nvcc[@]}" "$examples/deadline.cu" "${library[@]}"
  expect 0 ./a.out
  says 'in order$'
}

device_wait_example_reports_its_timeouts() {
  needs_gpu_and_nvcc
  expect 0 "${nvcc[@]}" "$examples/wait.cu" "${library[@]}"
  expect 0 ./a.out
  says 'peer 3 was cancelled' 'wait.cu:11: block 0, thread 0 waited 2\.0.* peer 5$' 'waited 50\..* peer 7$'
}

device_driver_api_example_is_in_order() {
  needs_gpu_and_nvcc
  expect 0 gcc "${include[@]}" "$examples/driver_api.c" "${library[@]}" "${cuda[@]}"
  expect 0 ./a.out "$IMAGES/stamp"
  says 'in order$'
}

device_nvrtc_example_is_in_order() {
  needs_gpu_and_nvcc
  expect 0 gcc "${include[@]}" "$examples/nvrtc.c" "${library[@]}" "${cuda[@]}" -lnvrtc
  expect 0 ./a.out "-arch=$gpu" "${include[@]}"
  says 'in order$'
}
