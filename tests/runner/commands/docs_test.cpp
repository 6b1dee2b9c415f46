#include "runner/site/site_links.hpp"
#include "runner/toolchain/optional_program.hpp"
#include "sandbox.hpp"

namespace warpwise::runner {
namespace {

class Docs : public Sandbox {
 protected:
  void SetUp() override {
    if (!run_process({.arguments = {"sh", "-c", "command -v doxygen"}}).succeeded()) {
      GTEST_SKIP() << "Doxygen is not installed.";
    }
    if (!can_build(kSiteBuilder)) GTEST_SKIP() << kWhyNoSite;
    put("README.md", "# Front\n\nStart with [the first](lessons/03_matrix_add).\n");
    put("common/support/tool.hpp", "/// @file\n/// A tool.\n");
    put("common/simulator/inside.hpp", "/// @file\n/// Inside.\nint undocumented();\n");
    for (const Lesson& lesson : {add_, multiply_}) {
      put(lesson.page(), "# " + lesson.label() + "\n\n## Your `task`\n");
      put(lesson.solution_page(), "# Solution " + lesson.number() + '\n');
    }
  }

  std::string site(const std::string& name) const {
    return read_file(root_ / "build/docs/html" / name);
  }
};

TEST_F(Docs, OrdersLessonsAndKeepsWhatMarkdownMeans) {
  put("lessons/03_matrix_add/a b.svg", "<svg xmlns=\"http://www.w3.org/2000/svg\"/>");
  put(add_.page(),
      "# 03 Add\n\n![A \"grid\"](a%20b.svg) \"`k<<<1, 1>>>`'s\" @param \\n 5%x --all #1 a<b\n"
      "[on\nward](../04_matrix_multiply/README.md#your-task) `[no](link)`\n\n"
      "<details>\n<summary>Why &lt;?</summary>\n\nSo.\n\n</details>\n\n"
      "```text\n# [not](a link) <b>\n```\n");
  const ProcessResult result = course({"docs", "--strict"});
  ASSERT_EQ(result.exit_status, 0) << result.errors;
  const std::string page = site("lesson_03_matrix_add.html");
  for (const char* phrase :
       {R"(src="files/lessons/03_matrix_add/a%20b.svg" alt="A &quot;grid&quot;")",
        "<code>k&lt;&lt;&lt;1, 1&gt;&gt;&gt;</code>", "@param \\n 5%x --all #1 a&lt;b",
        "<a href=\"lesson_04_matrix_multiply.html#your-task\">on\nward</a>",
        "<code>[no](link)</code>", "<summary>Why &lt;?</summary>", "# [not](a link) &lt;b&gt;",
        R"(rel="next" href="lesson_04_matrix_multiply.html")"}) {
    EXPECT_TRUE(says(page, phrase));
  }
  EXPECT_FALSE(says(page, "rel=\"prev\""));
  EXPECT_TRUE(says(site("lesson_04_matrix_multiply.html"), R"(rel="prev" href="lesson_03_)"));
  EXPECT_TRUE(says(site("book_index.js"), "lesson_04_matrix_multiply.html#your-task"));
}

TEST_F(Docs, ListsThePagesOfFindings) {
  put("docs/findings/new-kind.md", "# new-kind: what it means\n");
  put(add_.page(), "# 03 Add\n\n[a](../../docs/findings/) [b](../../docs/findings/new-kind.md)\n");
  const ProcessResult result = course({"docs", "--strict"});
  ASSERT_EQ(result.exit_status, 0) << result.errors;
  EXPECT_TRUE(says(site("findings.html"), R"(href="finding_new_kind.html">new-kind: what it)"));
  EXPECT_TRUE(says(site("lesson_03_matrix_add.html"), R"(<a href="findings.html">a</a>)"));
}

TEST_F(Docs, PublishesOnlyTheInteractivePagesAsHtml) {
  put("docs/explore/toy.html", "<p>Toy</p>");
  put("docs/other.html", "<p>Other</p>");
  put(add_.page(), "# 03 Add\n\n[a](../../docs/explore/toy.html) [b](../../docs/other.html)\n");
  ASSERT_EQ(course({"docs"}).exit_status, 0);
  const std::string page = site("lesson_03_matrix_add.html");
  EXPECT_TRUE(says(page, R"(href="files/docs/explore/toy.html")"));
  EXPECT_TRUE(says(page, R"(href="files/docs/other.html.txt")"));
  EXPECT_EQ(site("files/docs/explore/toy.html"), "<p>Toy</p>");
}

TEST_F(Docs, TakesAllOfGitHubsMarkdownButNoForeignHtml) {
  put("docs/page.md",
      "\xEF\xBB\xBFPage\r\n====\r\n\r\n[by name][front] caf\xE9 std::vector<T> <kbd>q</kbd>\n\n"
      "[front]: ../README.md\n\n| a | b |\n|---|--:|\n| `x\\|y` | 1 |\n\n"
      "<script>alert(1)</script>\n\n<b onclick=\"x\">\n\n<!-- hidden\n\nnote -- here -->\n\n"
      "<details><summary>Is `a<b`?</summary>\n\n```cpp\nint inside;\n```\n\n</details>\n\n"
      "![far](https://example.org/a.png) [run](javascript:x)\n\n## Twice\n\n## Twice\n");
  ASSERT_EQ(course({"docs"}).exit_status, 0);
  const std::string page = site("manual_page.html");
  for (const char* phrase :
       {"<title>Warpwise: Page</title>", R"(<a href="index.html">by name</a>)",
        "caf\uFFFD std::vector&lt;T&gt; <kbd>q</kbd>", R"(<th class="markdownTableHeadRight">b)",
        "<code>x|y</code>", "&lt;script&gt;alert(1)",
        "&lt;b onclick=", "<summary>Is <code>a&lt;b</code>?</summary>",
        R"(<span class="keywordtype">int</span> inside)",
        R"(<a href="https://example.org/a.png">far</a> run)", R"(<h2 id="twice-1">)"}) {
    EXPECT_TRUE(says(page, phrase));
  }
  EXPECT_FALSE(says(page, "note --"));
}

TEST_F(Docs, OnlyStrictFailsOnBrokenLinks) {
  put("docs/page.md", "# Page\n\n[a](gone.md)\n![b](gone.svg)\n[c](../README.md#gone)\n");
  put("lessons/03_matrix_add/hints.md", "[d](lost.md)\n");
  EXPECT_EQ(course({"docs"}).exit_status, 0);
  const ProcessResult result = course({"docs", "--strict"});
  EXPECT_EQ(result.exit_status, 1);
  for (const char* phrase :
       {"docs/page.md:3: the link to gone.md", "page.md:4: the link to gone.svg",
        "page.md:5: the link to ../README.md#gone", "hints.md:1"}) {
    EXPECT_TRUE(says(result.errors, phrase));
  }
}

TEST_F(Docs, StrictWantsContractsAndSupportDocumented) {
  put("common/support/tool.hpp", "/// @file\n/// A tool.\nnamespace warpwise {\nint tool();\n}\n");
  put(add_.contract(), "/// @file\n/// Adds.\n\nvoid silent_add();\n");
  put(multiply_.contract(), "void silent_multiply();\n");
  put("common/simulator/wrong.hpp", "/// @file\n/// X.\n\n/// @param absent no\nvoid f(int x);\n");
  const ProcessResult result = course({"docs", "--strict"});
  EXPECT_EQ(result.exit_status, 1);
  for (const char* phrase : {"tool()", "silent_add()", "no @file comment", "absent"}) {
    EXPECT_TRUE(says(result.errors, phrase));
  }
  EXPECT_FALSE(says(result.errors, "inside.hpp"));
}

TEST_F(Docs, SaysWhatIsMissing) {
  Invocation without_tools = command({"docs"});
  without_tools.environment.set("PATH", root_);
  const ProcessResult result = run_process(without_tools);
  EXPECT_EQ(result.exit_status, 3);
  EXPECT_TRUE(says(result.errors, "apt install doxygen"));
  EXPECT_TRUE(says(course({"docs", "--theme", "lessons"}).errors, "not hold doxygen-awesome.css"));
}

TEST_F(Docs, FindsBrokenLinksInFinishedPages) {
  put("site/a.html", R"(<a href="b.html#x"> <a href="b.html#y"> <img src="c.svg"> <a href="#z">)");
  put("site/b.html", R"(<p id="x"> <img src="//elsewhere/d.png"> <a href="https://elsewhere">)");
  EXPECT_EQ(join(html::broken_links(root_ / "site"), "\n"),
            "b.html: loads //elsewhere/d.png from the network.\n"
            "a.html: the link to a.html#z is broken.\n"
            "a.html: the link to b.html#y is broken.\n"
            "a.html: the link to c.svg is broken.");
}

}  // namespace
}  // namespace warpwise::runner
