/* What Netlib's programs leave out: large and awkwardly placed operands, NaNs, overlaps, threads.
 */
#define _GNU_SOURCE
#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "expect.h"
#include "jetblast.h"

static int reported_position;
static char reported_name[16];

void cblas_xerbla(int position, const char *routine, const char *format, ...) {
  (void)format;
  reported_position = position;
  strcpy(reported_name, routine);
}

static void reports_the_callers_own_position(void) {
  double a[6] = {0}, c[4] = {7, 7, 7, 7};
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 3, 1, a, 2, a, 2, 0, c, 2);
  EXPECT_EQUAL(reported_position, 9);
  EXPECT(strcmp(reported_name, "cblas_dgemm") == 0);
  EXPECT_ARRAY(c, 7, 7, 7, 7);
}

static void scal_by_zero_keeps_nans(void) {
  double x[] = {NAN, 1, INFINITY, 1, 5};
  cblas_dscal(3, 0, x, 2);
  EXPECT(isnan(x[0]) && isnan(x[2]));
  EXPECT(x[1] == 1 && x[3] == 1 && x[4] == 0);
}

static void a_factor_of_zero_hides_what_it_scales(void) {
  double nans[] = {NAN, NAN, NAN, NAN}, a[] = {1, 2, NAN, 3}, x[] = {1, 1}, y[] = {NAN, NAN};
  cblas_dsymv(CblasColMajor, CblasLower, 2, 1, a, 2, x, 1, 0, y, 1);
  cblas_daxpy(2, 0, nans, 1, y, 1);
  cblas_dger(CblasColMajor, 2, 1, 0, nans, 1, nans, 1, y, 2);
  EXPECT_ARRAY(y, 3, 5);
  cblas_dtrsm(CblasColMajor, CblasLeft, CblasUpper, CblasNoTrans, CblasNonUnit, 2, 1, 0, nans, 2,
              a + 1, 2);
  EXPECT_ARRAY(a, 1, 0, 0, 3);
  cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, 2, 1, 1, y, 2, 0, nans, 2);
  EXPECT(nans[0] == 9 && nans[1] == 15 && isnan(nans[2]) && nans[3] == 25);
}

static void keeps_to_the_range_of_the_result(void) {
  EXPECT_EQUAL(cblas_dnrm2(2, (double[]){0x3p1020, 0x4p1020}, 1), 0x5p1020);
  EXPECT_EQUAL(cblas_dznrm2(1, (double[]){0x3p-1000, 0x4p-1000}, 1), 0x5p-1000);
  EXPECT_EQUAL(cblas_snrm2(2, (float[]){0x3p120f, 0x4p120f}, 1), 0x5p120);
  double x[] = {0x1p1022, 0};
  cblas_ztrsv(CblasColMajor, CblasUpper, CblasNoTrans, CblasNonUnit, 1,
              (double[]){0x1p1023, 0x1p1023}, 1, x, 1);
  EXPECT_ARRAY(x, 0.25, -0.25);
  double z[] = {INFINITY, 1};
  cblas_zscal(1, (double[]){2, 0}, z, 1);
  EXPECT_ARRAY(z, INFINITY, 2);
  EXPECT_EQUAL(cblas_idamax(4, (double[]){1, NAN, -2, 2}, 1), 2);
}

static void returns_early_as_the_reference_does(void) {
  float x[] = {3, -4}, y[] = {1, 2};
  EXPECT_EQUAL(cblas_sasum(2, x, -1), 0);
  EXPECT_EQUAL(cblas_isamax(2, x, 0), 0);
  EXPECT_EQUAL(isamax_(&(int){0}, NULL, &(int){1}), 0);
  EXPECT_EQUAL(cblas_snrm2(2, x, -1), 5);
  EXPECT_EQUAL(cblas_sdsdot(-1, 7, NULL, 1, NULL, 1), 7);
  float complex product = 1 + I;
  cblas_cdotc_sub(0, NULL, 1, NULL, 1, &product);
  EXPECT(product == 0);
  cblas_sscal(2, 9, x, -1);
  EXPECT_ARRAY(x, 3, -4);
  cblas_sgemv(CblasColMajor, CblasNoTrans, 2, 0, 1, NULL, 2, NULL, 1, 0, y, 1);
  EXPECT_ARRAY(y, 1, 2);
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 1, 5, 0, NULL, 2, NULL, 5, 3, y, 2);
  EXPECT_ARRAY(y, 3, 6);
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 1, 0, 1, NULL, 2, NULL, 1, 2, y, 2);
  EXPECT_ARRAY(y, 6, 12);
}

static void serves_what_netlib_does_not_call(void) {
  float complex a = 3, b = 4 * I, s, x[] = {1 + 2 * I}, y[] = {3 + 4 * I};
  float c;
  cblas_crotg(&a, &b, &c, &s);
  EXPECT(a == 5 && b == 4 * I && c == 0.6f && s == -0.8f * I);
  cblas_csrot(1, x, 1, y, 1, 2, 1);
  EXPECT(x[0] == 5 + 8 * I && y[0] == 5 + 6 * I);
  EXPECT_EQUAL(cblas_scabs1(x), 13);
  EXPECT_EQUAL(dcabs1_((double[]){-1, 2}), 3);
  EXPECT_EQUAL(cblas_dsdot(2, (float[]){0x1p30f, 1}, 1, (float[]){1, 1}, 1), 0x1p30 + 1);
  double d1 = 1, d2 = 1, x1 = 4, param[] = {9, 9, 9, 9, 9}, first[] = {4}, second[] = {2};
  cblas_drotmg(&d1, &d2, &x1, 2, param);
  EXPECT_ARRAY(param, 0, 9, -0.5, 0.5, 9);
  cblas_drotm(1, first, 1, second, 1, param);
  EXPECT(x1 == 5 && first[0] == 5 && second[0] == 0);
  EXPECT(lsame_("t", "T") && !lsame_("t", "N"));
}

static void reads_an_overlapping_input_first(void) {
  double x[] = {1, 2, 3, 4};
  cblas_dcopy(3, x + 1, 1, x, 1);
  EXPECT_ARRAY(x, 2, 3, 4, 4);
  cblas_dcopy(3, x, 1, x + 1, 1);
  EXPECT_ARRAY(x, 2, 2, 3, 4);
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, x, 2, x, 2, 0, x, 2);
  EXPECT_ARRAY(x, 10, 12, 18, 22);
}

static void takes_complex_numbers_aligned_to_one_part(void) {
  _Alignas(16) double x[] = {9, 1, 2, 3, 4, 9};
  cblas_zaxpy(1, (double[]){0, 1}, x + 1, 1, x + 3, 1);
  EXPECT_ARRAY(x, 9, 1, 2, 1, 5, 9);
}

/* The upper triangle and the end of the band lie in pages that cannot be touched. */
static void touches_only_its_own_elements(void) {
  long page = sysconf(_SC_PAGESIZE);
  int half = page / sizeof(float);
  float *memory = mmap(NULL, 5 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int guard = 0; guard < 5; guard += 2) mprotect(memory + guard * half, page, PROT_NONE);
  float *c = memory + 2 * half - 2;
  int ld = half + 1;
  cblas_ssyrk(CblasColMajor, CblasLower, CblasNoTrans, 2, 1, 1, (float[]){2, 3}, 2, 1, c, ld);
  EXPECT(c[0] == 4 && c[1] == 6 && c[ld + 1] == 9);

  /* A lower band's last column has one element. */
  float *band = memory + 4 * half - 3, x[] = {1, 1};
  memcpy(band, (float[]){1, 2, 3}, 3 * sizeof(float));
  cblas_stbmv(CblasColMajor, CblasLower, CblasNoTrans, CblasNonUnit, 2, 1, band, 2, x, 1);
  EXPECT_ARRAY(x, 1, 5);
  munmap(memory, 5 * page);
}

/* Larger than what travels to a device in one piece, with gaps and without. */
static void moves_large_operands(void) {
  enum { M = 700, N = 500, K = 3 };
  double *a = malloc(sizeof(double[M * K])), *b = malloc(sizeof(double[K * N]));
  double *c = malloc(sizeof(double[(M + 1) * N]));
  for (int i = 0; i < M * K; i++) a[i] = i % 7;
  for (int i = 0; i < K * N; i++) b[i] = i % 5;
  for (int ld = M; ld <= M + 1; ld++) {
    for (int i = 0; i < ld * N; i++) c[i] = i;
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, M, N, K, 1, a, M, b, K, 1, c, ld);
    int wrong = 0;
    for (int i = 0; i < ld * N; i++) {
      double sum = i;
      for (int k = 0; k < K && i % ld < M; k++) sum += a[i % ld + k * M] * b[k + i / ld * K];
      wrong += c[i] != sum;
    }
    EXPECT_EQUAL(wrong, 0);
  }
  c[2 * 150000] = 1e9;
  EXPECT_EQUAL(cblas_idamax(M * N / 2, c, 2), 150000);
  free(a), free(b), free(c);
}

static void *count_up(void *step) {
  double sums[200] = {0};
  for (int round = 0; round < 200; round++) cblas_daxpy(COUNT(sums), 1, step, 0, sums, 1);
  EXPECT_EQUAL(cblas_dasum(COUNT(sums), sums, 1), 40000 * *(double *)step);
  return NULL;
}

/* Comes first, so that the threads also race to start the JVM. */
static void serves_threads_at_once(void) {
  double steps[] = {1, 2, 3, 4};
  pthread_t threads[COUNT(steps)];
  for (size_t i = 0; i < COUNT(steps); i++) pthread_create(&threads[i], NULL, count_up, &steps[i]);
  for (size_t i = 0; i < COUNT(steps); i++) pthread_join(threads[i], NULL);
}

int main(void) {
  serves_threads_at_once();
  reports_the_callers_own_position();
  scal_by_zero_keeps_nans();
  a_factor_of_zero_hides_what_it_scales();
  keeps_to_the_range_of_the_result();
  returns_early_as_the_reference_does();
  serves_what_netlib_does_not_call();
  reads_an_overlapping_input_first();
  takes_complex_numbers_aligned_to_one_part();
  touches_only_its_own_elements();
  moves_large_operands();
  return failures > 0;
}
