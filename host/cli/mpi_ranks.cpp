// Every call to MPI. One that fails ends the job, which is MPI's default.

#include <mpi.h>
// This needs mpi.h first.
#include <mpi-ext.h>

#include <algorithm>
#include <vector>

#include "cli/ranks.hpp"

namespace heatbath::cli {
namespace {

ProcessGroup::Place place_in(MPI_Comm ranks) {
  ProcessGroup::Place place;
  MPI_Comm_rank(ranks, &place.rank);
  MPI_Comm_size(ranks, &place.size);
  return place;
}

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    place_ = place_in(MPI_COMM_WORLD);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    place_on_machine_ = place_in(machine);
    MPI_Comm_free(&machine);
  }
  ~MpiRanks() override { MPI_Finalize(); }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;

  [[nodiscard]] Place place() const override { return place_; }
  [[nodiscard]] Place place_on_machine() const override { return place_on_machine_; }
  [[nodiscard]] bool takes_gpu_memory() const override { return MPIX_Query_cuda_support() != 0; }

  void sum(std::span<std::int64_t> values) override {
    // MPI counts in an int, and takes as much memory again as it sums.
    constexpr std::size_t kMostAtOnce = 1 << 20;
    for (std::size_t first = 0; first < values.size(); first += kMostAtOnce) {
      const auto some = values.subspan(first, std::min(kMostAtOnce, values.size() - first));
      MPI_Allreduce(MPI_IN_PLACE, some.data(), count(some), MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    }
  }
  [[nodiscard]] double greatest(double value) override {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
  }

  void send(int to, std::span<const std::byte> bytes) override {
    MPI_Isend(bytes.data(), count(bytes), MPI_BYTE, to, 0, MPI_COMM_WORLD,
              &started_.emplace_back());
  }
  void receive(int from, std::span<std::byte> bytes) override {
    MPI_Irecv(bytes.data(), count(bytes), MPI_BYTE, from, 0, MPI_COMM_WORLD,
              &started_.emplace_back());
  }
  void wait() override {
    MPI_Waitall(count(started_), started_.data(), MPI_STATUSES_IGNORE);
    started_.clear();
  }

  void abort(Status status) override { MPI_Abort(MPI_COMM_WORLD, static_cast<int>(status)); }

 private:
  static int count(const auto& values) { return static_cast<int>(values.size()); }

  Place place_;
  Place place_on_machine_;
  std::vector<MPI_Request> started_;
};

}  // namespace

std::unique_ptr<Ranks> start_mpi() { return std::make_unique<MpiRanks>(); }

}  // namespace heatbath::cli
