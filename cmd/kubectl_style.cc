#include "cmd/kubectl_style.h"

#include <algorithm>
#include <filesystem>

namespace evenkeel::cmd {

std::string ProgramName(const std::string& path) {
  return std::filesystem::path(path).filename() == "kubectl-evenkeel" ? "kubectl evenkeel" : "evenkeel";
}

std::vector<std::string> NormalizeArguments(const std::vector<std::string>& args,
                                            const std::vector<std::string>& commands) {
  std::vector<std::string> words = args;
  if (!words.empty() && (words[0] == "help" || words[0] == "version")) words[0].insert(0, "--");
  if (!words.empty() && words[0].starts_with("-")) {
    // A word after a flag may be its value, as in `-n plan explain POD`, so such a word is the second choice.
    auto command = words.end();
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
      if (std::ranges::count(commands, *word) == 0) continue;
      const bool may_be_value = word[-1].starts_with("-") && word[-1].find('=') == std::string::npos;
      if (command == words.end() || !may_be_value) command = word;
      if (!may_be_value) break;
    }
    if (command != words.end()) std::rotate(words.begin(), command, command + 1);
  }
  std::vector<std::string> split;
  for (const std::string& word : words) {
    if (word.size() > 2 && word[0] == '-' && word[1] != '-' && word[2] == '=') {
      split.insert(split.end(), {word.substr(0, 2), word.substr(3)});
    } else {
      split.push_back(word);
    }
  }
  return split;
}

}  // namespace evenkeel::cmd
