// Each way that a run can fail gives one line and its status, and leaves the folder as it was.

#include <dlfcn.h>

#include <opencv2/core.hpp>

#include "program.hpp"

namespace heatbath::test {
namespace {

class Refusal : public Scratch {
 protected:
  void SetUp() override {
    Scratch::SetUp();
    write_image("in.png", {photo(48, 40, 1, 20), {}});
  }
};

/// A run that would outlast the test, which shows that a refusal comes before the work.
const std::string kEndless = " --sweeps 1000000";

TEST_F(Refusal, AnInputThatIsNoPicture) {
  put("empty.png", "");
  put("text.png", "Just some words\n");
  fs::create_directory("folder");
  expect_failure(2, "denoise missing.png out.png --json", "'missing.png': No such file");
  expect_failure(2, "denoise 'two\nlines.png' out.png", "No such file");
  expect_failure(2, "denoise empty.png out.png", "'empty.png': the file is empty");
  expect_failure(2, "denoise text.png out.png", "not a PNG");
  expect_failure(2, "denoise folder out.png", "it has no pictures");
}

TEST_F(Refusal, ACutOffInput) {
  for (const std::string name : {"a.png", "a.jpg", "a.tif", "a.bmp", "a.pgm", "a.webp"}) {
    write_image(name, read_image("in.png"));
    fs::resize_file(name, fs::file_size(name) * 3 / 4);
    expect_failure(2, "denoise " + name + " out.png", "cut off");
  }
}

TEST_F(Refusal, AnOutputThatCannotBeWritten) {
  expect_failure(2, "denoise in.png nowhere/out.png" + kEndless, "folder does not exist");
  expect_failure(2, "denoise in.png out.xyz" + kEndless, "must end in");
  expect_failure(2, "denoise in.png out.png --uncertainty nowhere/u.npy" + kEndless, "nowhere/u");
  expect_failure(2, "denoise in.png out.png --uncertainty u.jpg" + kEndless,
                 ".npy, .tif, .tiff or .png");
}

TEST_F(Refusal, AnOutputThatWouldReplaceAnotherFileOfTheRun) {
  fs::copy_file("in.png", "clean.png");
  for (const char* rest : {"out.png --uncertainty ./out.png", "out.png --uncertainty in.png",
                           "out.png --uncertainty clean.png --reference clean.png",
                           "clean.png --reference clean.png"}) {
    expect_failure(2, "denoise in.png "s + rest + kEndless, "the same file");
  }
}

TEST_F(Refusal, ABadReferenceOrPrior) {
  write_image("other.png", {photo(40, 48, 1, 0), {}});
  put("prior.json", "{}");
  expect_failure(2, "denoise in.png out.png --reference other.png" + kEndless, "is 40 x 48 grey");
  expect_failure(2, "denoise in.png out.png --prior prior.json", "'prior.json'");
  expect_failure(2, "denoise in.png out.png --prior missing.json", "No such file");
}

TEST_F(Refusal, ANonsenseValue) {
  for (const std::string option :
       {"--sigma nan", "--sigma inf", "--sigma -1", "--sigma 0", "--sigma 2,5", "--seed -1",
        "--seed 18446744073709551616", "--seed ''", "--threads 0", "--chains 1.5", "--warmup -1",
        "--sweeps 4294967297", "--time-limit nan", "--device gpu", "--simd mmx", "--model x",
        "--uncertainty ''"}) {
    expect_failure(2, "denoise in.png out.png " + option,
                   option.substr(0, option.find(' ')) + " must be");
  }
}

TEST_F(Refusal, BadUsage) {
  expect_failure(2, "", "see 'heatbath --help'");
  expect_failure(2, "denose in.png out.png", "'denose' was not expected");
  expect_failure(2, "denoise in.png", "OUT is required; see 'heatbath denoise --help'");
  expect_failure(2, "denoise in.png out.png --sigmma 3", "'--sigmma' was not expected");
}

TEST_F(Refusal, TheBinaryModelOnAPhoto) {
  expect_failure(2, "denoise in.png out.png --model binary", "two");
}

TEST_F(Refusal, CudaWithoutAGpu) {
  expect_failure(1, "denoise in.png out.png --device cuda", "CUDA");
}

TEST_F(Refusal, OpenCvsCodecsMissingOrWithoutTheirFunctions) {
  write_image("in.bmp", read_image("in.png"));
  // The program looks for them beside the core that it has loaded.
  Dl_info loaded{};
  dladdr(&cv::getBuildInformation(), &loaded);
  const fs::path core = loaded.dli_fname;
  std::string name = core.filename();
  fs::create_symlink(core, name);
  const std::string prelude = "export LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH";
  const std::string need = "BMP, PNM and WebP files need OpenCV's codecs: ";
  name.replace(name.find("core"), 4, "imgcodecs");
  expect_failure(1, "denoise in.bmp out.png", need + fs::absolute(name).string(), prelude);
  EXPECT_EQ(run("denoise in.png out.png", prelude).status, 0);

  fs::create_symlink(core, name);
  expect_failure(1, "denoise in.bmp out.png", need, prelude);
  expect_failure(1, "denoise in.png out.bmp", "undefined symbol: _ZN2cv8imdecode", prelude);
}

TEST_F(Refusal, NoRoomForTheSecondOutputLeavesTheFirstAsItWas) {
  put("out.png", "old");
  // In blocks of 512 bytes: room for the 8-bit picture, but not for floats.
  expect_failure(1, "denoise in.png out.png --uncertainty u.npy", "'u.npy'", "ulimit -f 6");
  EXPECT_EQ(read_file("out.png"), "old");
}

}  // namespace
}  // namespace heatbath::test
