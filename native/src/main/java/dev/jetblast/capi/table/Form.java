package dev.jetblast.capi.table;

/** How a parameter differs from the usual one of its role. */
public enum Form {
  PLAIN,
  /** Real, even in a complex routine. */
  REAL,
  /** In double precision, whatever the routine's. */
  DOUBLE,
  /** A position in a vector. */
  INDEX,
  BAND,
  PACKED,
  /** An array with a factor or an offset for each item. */
  LISTED,
  /** With a stride from item to item. */
  STRIDED,
  /** An offset and a leading dimension, without a buffer. */
  UNBOUND
}
