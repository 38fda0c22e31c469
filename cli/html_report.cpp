#include "cli/html_report.hpp"

#include <absl/strings/str_format.h>
#include <absl/strings/str_replace.h>

namespace foresee {
namespace {

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>foresee: what was predicted</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px system-ui, sans-serif; }
body { max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
main { display: flex; flex-wrap: wrap; gap: 3rem; align-items: start; }
td { padding: 0 .6rem; } td + td { text-align: right; }
pre { font: 13px/1.5 ui-monospace, monospace; overflow-x: auto; color: gray; }
.first, .listed, .missed { color: CanvasText; }
.first { background: #22aa5533; } .listed { background: #eebb0066; }
.missed { background: #ee333355; text-decoration: underline dotted; }
svg text { fill: currentColor; font-size: 12px; text-anchor: middle; }
</style>
<h1>What was predicted</h1>
)";

std::string escaped(std::string_view text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string calibration_plot(const Report& report) {
  std::string svg =
      R"svg(<figure><svg width="350" height="345" role="img" aria-label="Calibration"><g transform="translate(45 5)">)svg"
      R"(<path d="M0 0V300H300M0 300L300 0" fill="none" stroke="gray"/>)";
  for (const int percent : {0, 25, 50, 75, 100}) {
    absl::StrAppendFormat(&svg, R"(<text x="%d" y="315">%d</text><text x="-14" y="%d">%d</text>)", percent * 3 - 4,
                          percent, 306 - percent * 3, percent);
  }
  svg +=
      R"svg(<text x="150" y="335">probability given, %</text><text transform="rotate(-90)" x="-150" y="-32">right, %</text>)svg";
  for (const auto& [bins, colour] :
       {std::pair(&report.calibration, "#3377ee"), std::pair(&report.typed_calibration, "#ee7722")}) {
    for (const Report::Bin& bin : *bins) {
      if (bin.right.count == 0) continue;
      absl::StrAppendFormat(&svg,
                            R"(<circle cx="%.1f" cy="%.1f" r="4" fill="%s"><title>%d suggestions</title></circle>)",
                            300 * bin.claimed.mean(), 300 - 300 * bin.right.mean(), colour, bin.right.count);
    }
  }
  return svg + "</g></svg><figcaption>Blue: between tokens. Orange: inside a name.</figcaption></figure>";
}

}  // namespace

std::string html_report(const Report& report, std::span<const JudgedFile> files) {
  std::string page = std::string(kHead) + "<main><table>";
  for (const auto& [figure, rate] : report.figures)
    absl::StrAppendFormat(&page, "<tr><td>%s<td>%.1f", figure, 100 * rate.mean());
  page +=
      "</table>" + calibration_plot(report) +
      R"(</main><p>A token was <span class="first">the first suggestion</span>, <span class="listed">among the first ten</span>, or )"
      R"(<span class="missed">missed</span>. Point at one to see what came first.</p>)";
  for (const JudgedFile& file : files) {
    absl::StrAppendFormat(&page, "\n<h2>%s</h2><pre>", escaped(file.path));
    const std::string_view text = file.text;
    size_t at = 0;
    for (const Verdict& verdict : file.verdicts) {
      const char* const kind = verdict.rank == 1 ? "first" : verdict.rank > 0 ? "listed" : "missed";
      absl::StrAppendFormat(&page, R"html(%s<span class="%s" title="%s (%.0f%%)">%s</span>)html",
                            escaped(text.substr(at, verdict.byte_offset - at)), kind, escaped(verdict.predicted),
                            100 * verdict.probability, escaped(text.substr(verdict.byte_offset, verdict.length)));
      at = verdict.byte_offset + verdict.length;
    }
    page += escaped(text.substr(at)) + "</pre>";
  }
  return page + "</html>\n";
}

}  // namespace foresee
