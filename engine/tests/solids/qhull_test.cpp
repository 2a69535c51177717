#include "geometry/qhull_faces.hpp"
#include "platform/files.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <string>

namespace mulli {
namespace {

TEST(QhullFaces, AFailureInQhullReturnsInsteadOfEndingTheProcess) {
  std::vector<double> cube;
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) cube.push_back(corner >> axis & 1);
  }
  const auto state = std::make_unique<qhT>();
  qhT* qh = state.get();
  std::FILE* log = platform::open_discarding_stream();
  std::string options = "qhull";
  qh_zero(qh, log);
  ASSERT_EQ(qh_new_qhull(qh, 3, 8, cube.data(), False, options.data(), nullptr, log), 0);
  std::vector<int> corners;
  EXPECT_TRUE(list_corners(qh, qh->facet_list, corners));
  EXPECT_EQ(corners.size(), 4U);
  qh_setdellast(qh->facet_list->ridges);  // the face's edges no longer form a loop
  EXPECT_FALSE(list_corners(qh, qh->facet_list, corners));
  int unfreed = 0;
  qh_freeqhull(qh, False);
  qh_memfreeshort(qh, &unfreed, &unfreed);
  std::fclose(log);
}

}  // namespace
}  // namespace mulli
