// Just enough SVG for the charts. Text is escaped here, so no caller can forget to.
#pragma once

#include <string>
#include <string_view>

namespace lab::page {

constexpr const char *kInk = "#1f2933", *kFaint = "#66727f", *kGrid = "#d9dee4";
constexpr const char *kOurs = "#1d6fd1", *kVendor = "#c2410c", *kWaste = "#fbd5c5";

// Safe between tags and in an attribute, of HTML and of SVG.
std::string escaped(std::string_view text);

struct Font {
  int size = 15;
  const char* anchor = "start";
  const char* colour = kInk;
  bool bold = false;
};

class Svg {
 public:
  void box(double x, double y, double width, double height, const std::string& fill);
  void line(double x1, double y1, double x2, double y2, const std::string& colour,
            double thickness = 1, bool dashed = false);
  void dot(double x, double y, double radius, const std::string& fill);
  void text(double x, double y, std::string_view words, const Font& font = {});

  // On white, so that it reads on a dark page too. `title` is for those who cannot see it.
  [[nodiscard]] std::string finish(double width, double height, std::string_view title) const;

 private:
  std::string body_;
};

}  // namespace lab::page
