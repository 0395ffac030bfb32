// Loads and stores WIDTH elements of a vector. If WIDTH > 1, the stride is 1. Elements past the end
// read as zero.

INLINE Pack fetch(GLOBAL const storage* vector, int64 stride, int64 element, int64 length) {
  if (WIDTH == 1) return load_global(vector + element * stride, 1);
  if (element + WIDTH <= length) return load_global(vector + element, WIDTH);
  return load_part(vector + element, (int)(length - element));
}

INLINE void put(GLOBAL storage* vector, int64 stride, int64 element, int64 length, Pack pack) {
  if (WIDTH == 1) {
    store_global(vector + element * stride, 1, pack);
  } else if (element + WIDTH <= length) {
    store_global(vector + element, WIDTH, pack);
  } else {
    store_part(vector + element, (int)(length - element), pack);
  }
}
