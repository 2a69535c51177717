#include "platform/video.hpp"
#include "support/errors.hpp"
#include "tests/support/process.hpp"

#include <gmock/gmock.h>
#include <mulli/error.hpp>

#include <cstdlib>

namespace mulli::app {
namespace {

TEST(RealEncoder, WritesAnUprightVideoOfEvenSizeUnderAnyName) {
  const TemporaryFolder folder;
  const std::string name = "-my 영상 %d.mp4";
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder / "");
  Video video(name, {33, 33});
  std::filesystem::current_path(before);
  Pixels pixels(3 * 33 * 33);
  for (std::size_t red = 0; red < pixels.size() / 2; red += 3) pixels[red] = 200;
  video.add(pixels, 0.5);
  video.finish();

  Process decoder(folder, "decoder", {"ffmpeg", "-i", "file:" + name, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"});
  ASSERT_EQ(decoder.wait(), 0) << decoder.errors();
  const std::string frames = decoder.output();
  ASSERT_EQ(frames.size(), 15U * 3 * 32 * 32);
  EXPECT_NEAR(static_cast<unsigned char>(frames[0]), 0, 4);
  EXPECT_NEAR(static_cast<unsigned char>(frames[frames.size() - 3]), 200, 4);
}

TEST(RealEncoder, TheManualsCommandTakesPicturesOfOddSize) {
  std::ifstream manual(MULLI_SOURCE_DIR "/docs/command-line.md");
  std::string line;
  while (std::getline(manual, line) && !line.starts_with("ffmpeg ")) {
  }
  const TemporaryFolder folder;
  write_png(folder / "fall-0000.png", {33, 35}, Pixels(std::size_t{3} * 33 * 35));
  Process encoder(folder, "encoder", {"sh", "-c", line});
  EXPECT_EQ(encoder.wait(), 0) << encoder.errors();
  EXPECT_THAT(folder.read("fall.mp4"), testing::HasSubstr("avc1"));
}

/// A fixture in which a shell script replaces ffmpeg.
class VideoRecording : public testing::Test {
 protected:
  VideoRecording() { ::setenv("PATH", (folder / "").c_str(), 1); }
  ~VideoRecording() override { ::setenv("PATH", path.c_str(), 1); }

  void install(const std::string& script) {
    folder.write("ffmpeg", "#!/bin/sh\n" + script);
    std::filesystem::permissions(folder / "ffmpeg", std::filesystem::perms::owner_all);
  }

  TemporaryFolder folder;
  std::string path = std::getenv("PATH");
};

TEST_F(VideoRecording, EachPictureLastsUntilItsTimeAndTheNameIsPassedAsItIs) {
  install(R"(for last; do :; done; exec /bin/cat > "${last#file:}")");
  Video video(folder / "a $b; c.mp4", {1, 1});
  video.add({'a', 'a', 'a'}, 0.01);
  video.add({'b', 'b', 'b'}, 0.09);
  video.add({'c', 'c', 'c'}, 0.095);
  video.finish();
  EXPECT_EQ(folder.read("a $b; c.mp4"), "aaabbbbbb");
}

TEST_F(VideoRecording, AnFfmpegWithoutTheCodecIsAnErrorThatNamesIt) {
  install(R"(case "$*" in *"-c:v libx264"*) exit 1 ;; esac; exec /bin/cat > /dev/null)");
  Video video(folder / "a.mp4", {1, 1});
  video.add({'a', 'a', 'a'}, 0.1);
  EXPECT_THAT(error_from([&] { video.finish(); }), testing::HasSubstr("needs an ffmpeg with libx264"));
}

TEST_F(VideoRecording, AnEncoderThatIsMissingOrFailsIsAnError) {
  EXPECT_THROW(Video(folder / "a.mp4", {1, 1}), Error);
  install("exit 1");
  Video video(folder / "a.mp4", {1000, 1000});
  video.add(Pixels(3'000'000), 1);
  EXPECT_THROW(video.finish(), Error);
}

}  // namespace
}  // namespace mulli::app
