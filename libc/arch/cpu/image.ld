/* <math.h> is the host's. */
INPUT(AS_NEEDED(-l:libm.so.6))

/* Keeps constructors from the dynamic linker, which would run them before the page is in place. */
SECTIONS {
  .gputime.constructors (TYPE = SHT_INIT_ARRAY) : {
    HIDDEN(__init_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*))) KEEP(*(.init_array))
    HIDDEN(__init_array_end = .);
  }
  .gputime.destructors (TYPE = SHT_FINI_ARRAY) : {
    HIDDEN(__fini_array_start = .);
    KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*))) KEEP(*(.fini_array))
    HIDDEN(__fini_array_end = .);
  }
} INSERT BEFORE .dynamic;
