#include <sys/stat.h>
#include <unistd.h>

#include "heatbath/npy.hpp"
#include "scratch.hpp"

namespace heatbath::test {
namespace {

using Files = Scratch;

void write(const std::vector<FileContents>& files) { write_files(files); }

TEST_F(Files, AnExistingFileKeepsItsPermissions) {
  const auto permissions = fs::perms::owner_all | fs::perms::group_read;
  put("a", "old");
  fs::permissions("a", permissions);
  write({{"a", "new"}});
  EXPECT_EQ(read_file("a"), "new");
  EXPECT_EQ(fs::status("a").permissions(), permissions);
  EXPECT_THAT(listing(), ElementsAre("a"));
}

TEST_F(Files, ANewFileHasTheUsualPermissions) {
  put("usual", "");
  write({{"a", "new"}});
  EXPECT_EQ(fs::status("a").permissions(), fs::status("usual").permissions());
}

TEST_F(Files, ALinkStaysAndItsTargetIsWrittenWhetherOrNotItExists) {
  fs::create_directory("folder");
  fs::create_symlink("../target", "folder/link");
  for (const char* bytes : {"first", "second"}) {
    write({{"folder/link", bytes}});
    EXPECT_TRUE(fs::is_symlink("folder/link"));
    EXPECT_EQ(read_file("target"), bytes);
  }
}

TEST_F(Files, OneFailureLeavesEveryFileAsItWas) {
  put("a", "old");
  const std::vector<FileContents> files{{"a", "new"}, {"b", "new"}, {"nowhere/c", "new"}};
  EXPECT_THAT([&] { write(files); }, refuses("nowhere/c"));
  EXPECT_EQ(read_file("a"), "old");
  EXPECT_THAT(listing(), ElementsAre("a"));
}

TEST_F(Files, AnArrayInPiecesIsNamedWithTheOthersOrNotAtAll) {
  const std::vector<float> row{1, 2, 3};
  const std::vector<std::int64_t> shape{2, 3};
  const auto write_beside = [&](const char* other, int rows) {
    NpyWriter array("a.npy", shape);
    for (int i = 0; i < rows; ++i) array.write(std::span(row));
    write({array.finish(), {other, "new"}});
  };
  EXPECT_THAT([&] { write_beside("b", 1); }, refuses("3 values do not match"));
  EXPECT_THAT([&] { write_beside("nowhere/b", 2); }, refuses("nowhere/b"));
  EXPECT_THAT(listing(), IsEmpty());
  write_beside("b", 2);
  EXPECT_THAT(listing(), ElementsAre("a.npy", "b"));
  EXPECT_EQ(read_file("a.npy"), encode_npy(std::vector<float>{1, 2, 3, 1, 2, 3}, shape));
}

TEST_F(Files, CheckingLeavesNoTraceAndNamesTheCause) {
  check_writable("new");
  check_writable(std::string(255, 'a'));
  EXPECT_THAT(listing(), IsEmpty());

  mkfifo("pipe", 0600);
  fs::create_symlink("loop", "loop");
  EXPECT_THAT([] { check_writable("nowhere/a"); }, refuses("folder does not exist"));
  EXPECT_THAT([] { check_writable("."); }, refuses("is a folder"));
  EXPECT_THAT([] { check_writable("pipe"); }, refuses("not a regular file"));
  EXPECT_THAT([] { check_writable("loop"); }, refuses("symbolic links"));
  EXPECT_THAT([] { check_writable(std::string(256, 'a')); }, refuses("too long"));
}

TEST_F(Files, ReadOnlyFilesAndFoldersAreRespected) {
  if (geteuid() == 0) GTEST_SKIP() << "root may write anywhere";
  put("a", "old");
  fs::create_directory("folder");
  chmod("a", 0400);
  chmod("folder", 0500);
  EXPECT_THAT([] { check_writable("a"); }, refuses("Permission denied"));
  EXPECT_THAT([] { check_writable("folder/a"); }, refuses("Permission denied"));
}

TEST_F(Files, OneFileIsKnownUnderAnyName) {
  put("old", "");
  fs::create_directory("folder");
  fs::create_hard_link("old", "hard");
  fs::create_symlink("new", "link");
  EXPECT_TRUE(same_file("old", "hard"));
  EXPECT_TRUE(same_file("new", "link"));
  EXPECT_TRUE(same_file("folder/../new", fs::absolute("new")));
  EXPECT_FALSE(same_file("new", "folder/new"));
  EXPECT_FALSE(same_file("old", "new"));
}

}  // namespace
}  // namespace heatbath::test
