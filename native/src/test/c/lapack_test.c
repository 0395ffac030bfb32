/* What LAPACK's programs leave out: our header, null pointers in a query, and NaN. */
#include <math.h>

#include "expect.h"
#include "jetblast_lapack.h"

static int reported_position;
static char reported_name[8];

void xerbla_(const char *routine, const int *position, size_t length) {
  reported_position = *position;
  memcpy(reported_name, routine, length);
}

static const int one = 1, two = 2, query = -1;

static void solves(void) {
  double a[] = {0, 4, 2, 1}, b[] = {4, 6};
  int pivots[2], info = 7;
  dgesv_(&two, &one, a, &two, pivots, b, &two, &info);
  EXPECT_EQUAL(info, 0);
  EXPECT_ARRAY(b, 1, 2);
  EXPECT_ARRAY(pivots, 2, 2);

  dgesv_(&two, &one, a, &one, pivots, b, &two, &info);
  EXPECT(info == -4 && reported_position == 4 && strcmp(reported_name, "DGESV ") == 0);
}

static void a_query_needs_no_matrix(void) {
  float work[2], rwork;
  int iwork, info = 7;
  cgelsd_(&two, &two, &one, NULL, &two, NULL, &two, NULL, NULL, NULL, work, &query, &rwork, &iwork,
          &info);
  EXPECT(info == 0 && work[0] >= 6 && rwork >= 20 && iwork >= 22);
}

static void gesdd_reports_nan_without_xerbla(void) {
  double a[] = {1, NAN, 3, 4}, values[2], work[64];
  int iwork[16], info;
  reported_position = 0;
  dgesdd_("N", &two, &two, a, &two, values, NULL, &one, NULL, &one, work, &(int){COUNT(work)},
          iwork, &info);
  EXPECT(info == -4 && reported_position == 0);
}

int main(void) {
  solves();
  a_query_needs_no_matrix();
  gesdd_reports_nan_without_xerbla();
  return failures > 0;
}
