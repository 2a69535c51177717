#pragma once

#include <libqhull_r/qhull_ra.h>

#include <vector>

namespace mulli {

/// Lists the numbers of the points round a facet, and returns false if Qhull fails. Qhull reports a failure by longjmp,
/// and ends the process if no setjmp awaits it, so no object with a destructor may be made in here.
inline bool list_corners(qhT* qh, facetT* facet, std::vector<int>& corners) {
  corners.clear();
  if (setjmp(qh->errexit) != 0) return false;
  qh->NOerrexit = False;
  setT* ordered = qh_facet3vertex(qh, facet);
  for (int i = 0; i < qh_setsize(qh, ordered); ++i)
    corners.push_back(qh_pointid(qh, SETelemt_(ordered, i, vertexT)->point));
  qh_settempfree(qh, &ordered);
  qh->NOerrexit = True;
  return true;
}

}  // namespace mulli
