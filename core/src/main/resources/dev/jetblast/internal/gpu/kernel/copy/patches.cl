// im2col, and col2im if ADDING: between images (channel, row, column) and matrices with one column for
// each position of a window. A thread owns one output element, so col2im is a gather and needs no
// atomics.

#define AXIS(name)                                                                                          \
  int64 name##_size, int64 name##_window, int64 name##_padding, int64 name##_stride, int64 name##_dilation, \
      int64 name##_positions

KERNEL run(GRID, int64 count, int64 channels, AXIS(down), AXIS(across), int flipped, VIEW(storage, image),
           VIEW(storage, patches)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  const int64 taps = down_window * across_window;
  const int64 positions = down_positions * across_positions;
  const int64 pixels = down_size * across_size;
  const int64 per_item = channels * (ADDING ? pixels : taps * positions);
  const int64 index = GROUP * THREADS + THREAD;
  const int64 item = index / per_item;
  if (item >= count) return;
  const int64 in_item = index - item * per_item;

#if ADDING
  const int64 channel = in_item / pixels;
  const int64 row = in_item % pixels / across_size;
  const int64 column = in_item % across_size;
  GLOBAL const storage* const from = ITEM(patches, item);
  GLOBAL storage* const to = ITEM(image, item) + in_item * image_row_stride;
  number sum = widen(*to);
  for (int64 tap_row = 0; tap_row < down_window; tap_row++) {
    const int64 top = row + down_padding - tap_row * down_dilation;
    if (top < 0 || top % down_stride != 0 || top / down_stride >= down_positions) continue;
    for (int64 tap_column = 0; tap_column < across_window; tap_column++) {
      const int64 left = column + across_padding - tap_column * across_dilation;
      if (left < 0 || left % across_stride != 0 || left / across_stride >= across_positions) continue;
      const int64 tap = tap_row * across_window + tap_column;
      const int64 patch_row = channel * taps + (flipped ? taps - 1 - tap : tap);
      const int64 position = top / down_stride * across_positions + left / across_stride;
      sum = add(sum, conjugate_if(patches_conjugate, widen(from[patch_row * patches_row_stride + position * patches_column_stride])));
    }
  }
  *to = narrow(sum);
#else
  // Neighbouring threads write neighbouring elements in either layout.
  const bool by_columns = patches_row_stride == 1;
  const int64 patch_row = by_columns ? in_item % (channels * taps) : in_item / positions;
  const int64 position = by_columns ? in_item / (channels * taps) : in_item % positions;
  const int64 tap = flipped ? taps - 1 - patch_row % taps : patch_row % taps;
  const int64 row = position / across_positions * down_stride + tap / across_window * down_dilation - down_padding;
  const int64 column = position % across_positions * across_stride + tap % across_window * across_dilation - across_padding;
  number value = ZERO;
  if (row >= 0 && row < down_size && column >= 0 && column < across_size) {
    const int64 pixel = patch_row / taps * pixels + row * across_size + column;
    value = conjugate_if(image_conjugate, widen(ITEM(image, item)[pixel * image_row_stride]));
  }
  ITEM(patches, item)[patch_row * patches_row_stride + position * patches_column_stride] = narrow(value);
#endif
}
