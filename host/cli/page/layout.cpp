// Minimises the stress, Σ (distance / path length - 1)^2 over pairs of variables, by moving one
// pair at a time in ever smaller steps.

#include "cli/page/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace heatbath::cli {
namespace {

constexpr int kStarts = 4;
constexpr int kMostSpreadings = 200;
constexpr double kCooling = 0.85;
constexpr double kLastRate = 0.02;

/// The width over the height of the room that a figure has.
constexpr double kAspect = 1.4;

struct Pair {
  int u;
  int v;
  double length;
};

/// 0 for the source, and for what it cannot reach.
std::vector<int> path_lengths(const NeighbourGraph& graph, int source) {
  std::vector<int> lengths(graph.variables());
  std::vector<int> reached{source};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const int neighbour : graph.neighbours(reached[next])) {
      if (neighbour == source || lengths[neighbour] > 0) continue;
      lengths[neighbour] = lengths[reached[next]] + 1;
      reached.push_back(neighbour);
    }
  }
  return lengths;
}

/// Variables with no path between them are put just beyond the radius of the widest part.
std::vector<Pair> pairs_of(const NeighbourGraph& graph) {
  std::vector<Pair> pairs;
  double longest = 1;
  for (int u = 0; u < graph.variables(); ++u) {
    const std::vector<int> lengths = path_lengths(graph, u);
    for (int v = 0; v < u; ++v) pairs.push_back({u, v, 1.0 * lengths[v]});
    longest = std::max<double>(longest, std::ranges::max(lengths));
  }
  for (Pair& pair : pairs) pair.length = pair.length > 0 ? pair.length : 0.6 * longest + 1;
  return pairs;
}

double distance(const Point& a, const Point& b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + 1e-12);
}

/// Moves two points this share of the way to being `length` apart.
void relax(Point& a, Point& b, double length, double share) {
  const double pull = share * (1 - length / distance(a, b)) / 2;
  const Point shift{pull * (b.x - a.x), pull * (b.y - a.y)};
  a = {a.x + shift.x, a.y + shift.y};
  b = {b.x - shift.x, b.y - shift.y};
}

std::vector<Point> settled(int variables, std::vector<Pair>& pairs, std::minstd_rand& random) {
  const auto uniform = [&random] { return static_cast<double>(random()) * 0x1p-31; };
  std::vector<Point> points(variables);
  for (Point& point : points) point = {uniform(), uniform()};
  for (double rate = 1.0 * variables * variables; rate > kLastRate;) {
    std::ranges::shuffle(pairs, random);
    for (const auto& [u, v, length] : pairs)
      relax(points[u], points[v], length, std::min(rate / (length * length), 1.0));
    rate *= kCooling;
  }
  return points;
}

double stress(const std::vector<Point>& points, const std::vector<Pair>& pairs) {
  return std::accumulate(pairs.begin(), pairs.end(), 0.0, [&](double sum, const Pair& pair) {
    const double strain = distance(points[pair.u], points[pair.v]) / pair.length - 1;
    return sum + strain * strain;
  });
}

/// Pushes apart the points that are too close. Returns whether there were any.
bool spread(std::vector<Point>& points, const std::vector<Pair>& pairs) {
  bool crowded = false;
  for (const Pair& pair : pairs) {
    if (distance(points[pair.u], points[pair.v]) >= Layout::kLeastGap) continue;
    relax(points[pair.u], points[pair.v], 1.05 * Layout::kLeastGap, 1);
    crowded = true;
  }
  return crowded;
}

/// Turns the points so that `from` and `to` are level, and moves them into the corner.
std::vector<Point> levelled(std::vector<Point> points, Point from, Point to) {
  const double cosine = (to.x - from.x) / distance(from, to);
  const double sine = (to.y - from.y) / distance(from, to);
  for (Point& p : points) p = {cosine * p.x + sine * p.y, cosine * p.y - sine * p.x};
  const Point corner{std::ranges::min(points, {}, &Point::x).x,
                     std::ranges::min(points, {}, &Point::y).y};
  for (Point& point : points) point = {point.x - corner.x, point.y - corner.y};
  return points;
}

Point size_of(const std::vector<Point>& points) {
  return {std::ranges::max(points, {}, &Point::x).x, std::ranges::max(points, {}, &Point::y).y};
}

double room_for(const std::vector<Point>& points) {
  const Point size = size_of(points);
  return size.x + kAspect * size.y;
}

}  // namespace

Layout::Layout(const NeighbourGraph& graph) {
  std::vector<Pair> pairs = pairs_of(graph);
  std::minstd_rand random;
  std::vector<Point> best = settled(graph.variables(), pairs, random);
  for (int start = 1; start < kStarts; ++start) {
    std::vector<Point> other = settled(graph.variables(), pairs, random);
    if (stress(other, pairs) < stress(best, pairs)) best = std::move(other);
  }
  for (int round = 0; round < kMostSpreadings && spread(best, pairs);) ++round;

  points = levelled(best, {0, 0}, {1, 0});
  for (const auto& [u, v, length] : pairs) {
    if (length > 1) continue;
    std::vector<Point> turned = levelled(best, best[v], best[u]);
    if (room_for(turned) < room_for(points)) points = std::move(turned);
  }
  size = size_of(points);
}

}  // namespace heatbath::cli
