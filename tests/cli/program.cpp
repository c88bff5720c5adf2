#include "program.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace heatbath::test {
namespace {

std::string drain(std::FILE* file) {
  std::fseek(file, 0, SEEK_SET);
  std::string text;
  for (int letter = 0; (letter = std::fgetc(file)) != EOF;) text += static_cast<char>(letter);
  std::fclose(file);
  return text;
}

}  // namespace

Process::Process(const std::string& arguments, const std::string& prelude) {
  const std::string script =
      "export CUDA_VISIBLE_DEVICES=\n" + prelude + "\nexec '" HEATBATH_PROGRAM "' " + arguments;
  id_ = fork();
  if (id_ < 0) throw Error("cannot start a process");
  if (id_ > 0) return;
  dup2(fileno(out_), STDOUT_FILENO);
  dup2(fileno(err_), STDERR_FILENO);
  execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
  _exit(127);
}

void Process::send(int signal) const { kill(id_, signal); }

Outcome Process::wait() {
  int state = 0;
  waitpid(id_, &state, 0);
  return {WIFEXITED(state) ? WEXITSTATUS(state) : -1, drain(out_), drain(err_)};
}

Outcome run(const std::string& arguments, const std::string& prelude) {
  return Process(arguments, prelude).wait();
}

void expect_failure(int status, const std::string& arguments, const std::string& words,
                    const std::string& prelude) {
  SCOPED_TRACE("heatbath " + arguments);
  const auto files_before = listing();
  const Outcome outcome = run(arguments, prelude);
  EXPECT_EQ(outcome.status, status);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, ::testing::StartsWith("heatbath: "));
  EXPECT_THAT(outcome.err, HasSubstr(words));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  EXPECT_EQ(listing(), files_before);
}

}  // namespace heatbath::test
