/** The Java side of libjetblast.so. It exports nothing: the C symbols are the interface. */
module dev.jetblast.capi {
  requires dev.jetblast;
  requires static org.jspecify;
}
