#include "heatbath/npy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "scratch.hpp"

namespace heatbath::test {
namespace {

using ::testing::VariantWith;
using Shape = std::vector<std::int64_t>;
using Npy = Scratch;

std::string file_with(const std::string& dictionary, const std::string& data, char version = 1) {
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(dictionary.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + dictionary + data;
}

std::string file_of(const std::string& type, const std::string& shape, const std::string& data) {
  return file_with("{'descr': " + type + ", 'fortran_order': False, 'shape': " + shape + "}", data);
}

template <class Number>
void expect_number(const std::string& type, std::string bytes, Number expected) {
  for (const char* order : {"'>", "'<"}) {
    EXPECT_THAT(decode_npy(file_of(order + type + "'", "(2,)", bytes + bytes)).values,
                VariantWith<std::vector<Number>>(ElementsAre(expected, expected)))
        << order << type;
    std::ranges::reverse(bytes);
  }
}

void expect_refusal(const std::string& bytes, const std::string& words) {
  EXPECT_THAT([&] { decode_npy(bytes); }, refuses(words));
}

TEST_F(Npy, ReadsEveryTypeInEitherByteOrder) {
  expect_number("b1", "\x02", 1.0F);
  expect_number("i1", "\xFE", -2.0F);
  expect_number("u1", "\xFE", 254.0F);
  expect_number("i2", "\xFF\xFE", -2.0F);
  expect_number("u2", "\xFF\xFE", 65534.0F);
  expect_number("i4", "\xFF\xFF\xFF\xFE", -2.0);
  expect_number("u4", "\xFF\xFF\xFF\xFE", 4294967294.0);
  expect_number("i8", "\x80\0\0\0\0\0\0\0"s, -0x1p63);
  expect_number("u8", "\x80\0\0\0\0\0\0\0"s, 0x1p63);
  expect_number("f2", "\x7B\xFF", 65504.0F);
  expect_number("f2", "\x80\x03", -0x3p-24F);
  expect_number("f2", "\xFC\0"s, -INFINITY);
  expect_number("f4", "\x3F\xC0\0\0"s, 1.5F);
  expect_number("f8", "\x3F\xF8\0\0\0\0\0\0"s, 1.5);
}

TEST_F(Npy, ReadsLongDoublesOnlyAsX86WritesThem) {
  if (std::numeric_limits<long double>::digits == 64) {
    expect_number("f16", "unused\xBF\xFF\xC0\0\0\0\0\0\0\0"s, -1.5);
  }
  const std::string third_on_arm = "\x3F\xFD" + std::string(14, '\x55');
  expect_refusal(file_of("'>f16'", "()", third_on_arm), "save it as float64");
}

TEST_F(Npy, ReadsAnySpellingOfTheHeaderInAnyVersion) {
  for (const char version : {'\1', '\2', '\3'}) {
    const NpyArray array = decode_npy(
        file_with("{\"shape\":( 1L,\t3L ,),\n u'fortran_order' :True,'descr':\"u1\" , }  \n",
                  "\1\2\3", version));
    const ArrayView view = array.view();
    EXPECT_THAT(view.shape, ElementsAre(1, 3));
    EXPECT_THAT(view.strides, ElementsAre(1, 1));
    EXPECT_EQ(std::get<0>(view.values).data(), std::get<0>(array.values).data());
    EXPECT_THAT(std::get<0>(array.values), ElementsAre(1, 2, 3));
  }
}

TEST_F(Npy, RefusesWhatIsNotOneArrayOfRealNumbers) {
  expect_refusal("", "empty");
  expect_refusal("PK\3\4", ".npz");
  expect_refusal("1.0, 2.0\n", "numpy.loadtxt");
  expect_refusal("\x89PNG\r\n\x1A\n", "not a NumPy");
  expect_refusal(file_with("{}", "", 4), "version 4.0");
  expect_refusal(file_with("{'descr': '<f4', 'shape': ()}", "1234"), "no 'fortran_order'");
  expect_refusal(file_of("'<c8'", "()", ""), "complex");
  expect_refusal(file_of("'|O'", "()", ""), "objects");
  expect_refusal(file_of("'<U3'", "()", ""), "strings");
  expect_refusal(file_of("[('a', '<f4')]", "()", ""), "structured");
  expect_refusal(file_of("'<f\n4'", "()", ""), "damaged");
  expect_refusal(file_of("'|u1'", "(1.5,)", "1"), "damaged");
  expect_refusal(file_of("'|u1'", "(-1, -1)", "1"), "negative");
  expect_refusal(file_of("'|u1'", "(4294967296, 4294967296)", ""), "too large");
  expect_refusal(file_of("'|u1'", "(99999999999999999999,)", ""), "too large");
  expect_refusal(file_of("'<f8'", "(2305843009213693952,)", ""), "cut short");

  const std::string whole = file_of("'<i2'", "(2,)", "1234");
  expect_refusal(whole + whole, "a file of its own");
  for (std::size_t size = 6; size < whole.size(); ++size) {
    expect_refusal(whole.substr(0, size), "cut short");
  }
}

TEST_F(Npy, NamesTheFileThatItCannotRead) {
  put("costs.npy", "1 2 3");
  EXPECT_THAT([] { read_npy("costs.npy"); }, refuses("cannot read 'costs.npy': it is text"));
  EXPECT_THAT([] { read_npy("absent.npy"); }, refuses("'absent.npy': No such file"));
}

TEST_F(Npy, WritesAnyShapeWithAlignedValues) {
  std::vector<Shape> shapes = {{0}, {3, 0, 2}, Shape(30000, 1)};
  for (std::size_t rank = 0; rank <= 64; ++rank) shapes.emplace_back(rank, 1);
  for (const Shape& shape : shapes) {
    const std::vector<double> values(std::ranges::count(shape, 0) == 0 ? 1 : 0, 0.1);
    const std::string bytes = encode_npy(values, shape);
    EXPECT_EQ((bytes.size() - values.size() * sizeof(double)) % 64, 0);
    const NpyArray array = decode_npy(bytes);
    EXPECT_EQ(array.shape, shape);
    EXPECT_THAT(array.values, VariantWith<std::vector<double>>(values));
  }
  EXPECT_THAT([] { encode_npy(std::vector<float>(3), Shape{2, 2}); }, refuses("do not match"));
}

TEST_F(Npy, WritesEachTypeUnderItsName) {
  EXPECT_THAT(encode_npy(std::vector<std::int8_t>(1), {}), HasSubstr("'|i1'"));
  EXPECT_THAT(encode_npy(std::vector<std::uint8_t>(1), {}), HasSubstr("'|u1'"));
  put("labels.npy", encode_npy(std::vector<std::int32_t>{-7, 1 << 30}, Shape{2}));
  EXPECT_THAT(std::get<1>(read_npy("labels.npy").values), ElementsAre(-7, 1 << 30));
}

}  // namespace
}  // namespace heatbath::test
