#include "cli/page.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "cli/page/axis.hpp"
#include "cli/page/layout.hpp"
#include "cli/page/markup.hpp"
#include "heatbath/error.hpp"

namespace heatbath::cli {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Style = Curve::Style;

int count(const std::string& text, const std::string& part) {
  int found = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

std::string drawn(const std::vector<Curve>& curves) {
  Page page("");
  page.plot({.curves = curves});
  const std::string html = page.html();
  return html.substr(html.find("<body>"));
}

std::vector<std::string> labels(double low, double high) {
  std::vector<std::string> all;
  for (const Tick& tick : make_axis({low, high}).ticks) all.push_back(tick.label);
  return all;
}

TEST(Page, KeepsAllTextAsText) {
  const std::string text = "<i>\"'&{}\xFF";
  Page page(text);
  page.heading(text);
  page.paragraph(text);
  page.warning(text);
  page.table({{text}, {text}});
  page.picture("", text);
  page.plot({text, text, text, {{.name = text}, {.name = text}}});
  EXPECT_THAT(page.html(), AllOf(Not(HasSubstr("<i>")), Not(HasSubstr("\xFF"))));
  EXPECT_EQ(count(page.html(), "&#60;i&#62;&#34;&#39;&#38;{}\uFFFD"), 15);
}

/// Two variables are joined if `joins(u, v)`, for u < v.
NeighbourGraph graph_where(int variables, const auto& joins) {
  QuadraticEnergy energy{.linear = std::vector<double>(variables)};
  for (int v = 0; v < variables; ++v) {
    for (int u = 0; u < v; ++u) {
      if (joins(u, v)) energy.edges.push_back({u, v, 1});
    }
  }
  return NeighbourGraph(FactorGraph(energy));
}

TEST(Layout, UnfoldsAGridAndLaysItOnItsLongSide) {
  const Layout layout(
      graph_where(24, [](int u, int v) { return v == u + 4 || (v == u + 1 && v % 4 > 0); }));
  EXPECT_NEAR(layout.size.x, 6, 1);
  EXPECT_NEAR(layout.size.y, 3.7, 0.7);
}

TEST(Layout, KeepsTheVariablesOfAnyGraphApart) {
  for (const int hubs : {0, 1, 30}) {
    const Layout layout(graph_where(30, [hubs](int u, int /*v*/) { return u < hubs; }));
    for (const Point& a : layout.points) {
      const auto is_near = [&a](const Point& b) {
        return std::hypot(a.x - b.x, a.y - b.y) < 0.95 * Layout::kLeastGap;
      };
      EXPECT_EQ(std::ranges::count_if(layout.points, is_near), 1) << hubs;
    }
  }
}

TEST(Page, ReplacesOnlyWhatIsNotUtf8) {
  EXPECT_EQ(escape("β ± 2 € 𝜎"), "β ± 2 € 𝜎");
  for (const std::string bad :
       {"\x1B", "\xC0\xBC", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80"}) {
    EXPECT_EQ(count(escape(bad), "\uFFFD"), bad.size());
  }
}

TEST(Page, EmbedsPicturesAndGroupsConsecutiveFigures) {
  Page page("");
  page.picture("Man\xFF", "");
  page.plot({});
  page.heading("");
  page.picture("Ma", "");
  EXPECT_THAT(page.html(), AllOf(HasSubstr("base64,TWFu/w==\""), HasSubstr("base64,TWE=\"")));
  EXPECT_EQ(count(page.html(), "class=\"figures\""), 2);
  EXPECT_EQ(count(page.html(), "<div"), count(page.html(), "</div>"));
}

TEST(Axis, HasRoundTicksWithJustEnoughDigits) {
  EXPECT_THAT(labels(0, 1), ElementsAre("0", "0.2", "0.4", "0.6", "0.8", "1.0"));
  EXPECT_THAT(labels(-1000, 500), ElementsAre("-1000", "-500", "0", "500"));
  EXPECT_THAT(labels(0, 1.5e12), ElementsAre("0", "5e11", "1.0e12", "1.5e12"));
  EXPECT_THAT(labels(1e-30, 2.5e-30), ElementsAre("1.0e-30", "1.5e-30", "2.0e-30", "2.5e-30"));
  EXPECT_THAT(labels(-1.414214, -1.414212),
              ElementsAre("-1.4142140", "-1.4142135", "-1.4142130", "-1.4142125", "-1.4142120"));
  EXPECT_THAT(labels(1e12 - 2, 1e12 + 2), ElementsAre("-2", "-1", "0", "1", "2"));
  EXPECT_EQ(make_axis({1e12 - 2, 1e12 + 2}).origin, "1e12");
}

TEST(Axis, ReadsTrueAtEveryScale) {
  std::vector<Range> ranges = {{0, 0}, {-DBL_MAX, DBL_MAX}, {0, DBL_TRUE_MIN}};
  for (int size = -300; size <= 300; size += 3) {
    for (int digits = -1; digits < 18; ++digits) {
      const double low = -1.2345678912345 * std::pow(10, size);
      ranges.push_back({low, low - low * std::pow(8, -digits)});
    }
  }
  for (const Range range : ranges) {
    const Axis axis = make_axis(range);
    ASSERT_TRUE(axis.ticks.size() >= 3 && axis.ticks.size() <= 8) << range.low << range.high;
    ASSERT_LE(axis.longest_label(), 10);
    const Wide origin = axis.origin.empty() ? 0 : std::stold(axis.origin);
    for (const Tick& tick : axis.ticks) {
      ASSERT_NEAR(axis.position(origin + std::stold(tick.label)), tick.position, 1e-3);
    }
  }
}

TEST(Plot, LeavesGapsAndMarksLonePoints) {
  const std::string html =
      drawn({{.x = {0, 1, 2, 3, 4, 5, 6}, .y = {1, 1, NAN, 1, INFINITY, 1, 1}}});
  EXPECT_THAT(html, HasSubstr(R"(class="line" d="M 148,2000 765,2000M 3235,2000 3852,2000")"));
  EXPECT_THAT(html, HasSubstr(R"(class="dots" d="M2000,2000h.1")"));
  EXPECT_THAT(drawn({{.x = {1}, .y = {NAN}}, {.style = Style::steps}}), HasSubstr("no finite"));
}

TEST(Plot, MakesRoomForErrorBarsAndTheFootOfAHistogram) {
  EXPECT_THAT(drawn({{"", {1, 1}, {5, 5}, {2, NAN}, Style::points}}), HasSubstr("M2000,148V3852"));
  EXPECT_THAT(drawn({{"", {0, 1}, {5}, {}, Style::steps}}),
              HasSubstr("M148,3852 148,148 3852,148V3852"));
  EXPECT_THROW(drawn({{"", {0}, {5}, {}, Style::steps}}), Error);
  EXPECT_THROW(drawn({{"", {0}, {5}, {1, 1}}}), Error);
}

TEST(Plot, HasALegendForTwoNames) {
  EXPECT_THAT(drawn({{.name = "one"}, {}}), Not(HasSubstr("legend")));
  EXPECT_EQ(count(drawn({{.name = "one"}, {}, {.name = "two"}}), "<li>"), 2);
}

TEST(Plot, ThinsALongTraceButKeepsItsSpikes) {
  Curve trace;
  for (int sweep = 0; sweep < 200000; ++sweep) {
    trace.x.push_back(sweep);
    trace.y.push_back(sweep == 123457 ? 100 : std::sin(sweep));
  }
  const std::string html = drawn({trace});
  EXPECT_LT(html.size(), 40000);
  EXPECT_EQ(count(html, ",148 "), 1);
}

}  // namespace
}  // namespace heatbath::cli
