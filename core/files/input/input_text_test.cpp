#include "files/input/input_text.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "problem/input/deck.hpp"
#include "problem/plasma/radial_profiles.hpp"
#include "testing/bad_input.hpp"

namespace larmor {
namespace {

namespace fs = std::filesystem;

class InputText : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directories(directory_); }
  void TearDown() override { fs::remove_all(directory_); }

  std::string read(const std::string& bytes) const {
    std::ofstream(directory_ / "input.cgyro") << bytes;
    return read_deck_text(directory_);
  }

  static std::string utf16(std::u16string_view text, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
      for (const bool is_high : {is_big_endian, !is_big_endian}) {
        bytes += static_cast<char>(is_high ? unit >> 8 : unit & 0xFF);
      }
    }
    return bytes;
  }

  const fs::path directory_ =
      fs::path(::testing::TempDir()) / ("larmor-input-text-" + std::to_string(getpid()));
};

TEST_F(InputText, AMissingOrOversizedFileIsNamed) {
  EXPECT_TRUE(
      contains(input_error_of([&] { read_deck_text(directory_); }), "input.cgyro: No such file"));
  EXPECT_EQ(read(std::string(1 << 20, '#')).size(), 1U << 20);
  EXPECT_TRUE(
      contains(input_error_of([&] { read(std::string(2 << 20, '#')); }), "the limit is 1048576"));
}

TEST_F(InputText, Utf16WithItsMarkIsReadInEitherByteOrder) {
  for (const bool is_big_endian : {false, true}) {
    EXPECT_EQ(read(utf16(u"\uFEFFQ=2 # θ ∥ 🙂\r\n", is_big_endian)), "Q=2 # θ ∥ 🙂\r\n");
  }
  EXPECT_EQ(read("Q=2 # θ r\xE9sum\xE9\n"), "Q=2 # θ r\xE9sum\xE9\n");
}

TEST_F(InputText, Utf16ThatBreaksOffIsRefused) {
  EXPECT_TRUE(contains(input_error_of([&] { read(utf16(u"\uFEFFQ=2\n", false) + "S=1"); }),
                       "not UTF-16 throughout"));
}

TEST_F(InputText, Utf16WithoutItsMarkGetsOneErrorThatSaysSo) {
  for (const bool is_big_endian : {false, true}) {
    const std::string text = read(utf16(u"# nexp\r\nQ=2\r\nS=1\r\n", is_big_endian));
    for (const std::string& message : {input_error_of([&] { parse_deck(text); }),
                                       input_error_of([&] { parse_radial_profiles(text); })}) {
      EXPECT_TRUE(contains(message, "UTF-16 with no byte-order mark"));
      EXPECT_EQ(message.find('\n'), std::string::npos) << message;
    }
  }
}

}  // namespace
}  // namespace larmor
