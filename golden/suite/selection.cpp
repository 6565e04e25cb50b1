#include "golden/suite/suite.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

void refuse_unmatched_choices(const Suite& suite, const Selection& selection, const HasPictures& has_pictures) {
    std::vector<std::string_view> names;
    std::set<std::string_view> tags;
    for (const Case& item : suite.cases) {
        names.emplace_back(item.name);
        tags.insert(item.tags.begin(), item.tags.end());
    }
    const std::string& file = suite.name;
    for (const std::string& filter : selection.filters)
        if (std::ranges::none_of(suite.cases, [&](const Case& item) { return may_match(item, filter, has_pictures); }))
            throw InputError(file, format_text("no case matches the filter '{}'{}", filter, suggest(filter, names)));
    for (const auto* list : {&selection.tags, &selection.skipped_tags})
        for (const std::string& tag : *list)
            if (!tags.contains(tag))
                throw InputError(file, format_text("no case has the tag '{}'{}", tag,
                                                   suggest(tag, std::vector(tags.begin(), tags.end()))));
}

} // namespace

Shard Shard::parse(std::string_view text) {
    const auto parts = split(text, '/');
    const int64_t count = parse_whole_number(parts.back(), 1, limits::suite_cases).value_or(0);
    const int64_t index = parse_whole_number(parts.front(), 1, count).value_or(0);
    if (parts.size() != 2 || index == 0)
        throw InputError(format_text("--shard: expected I/N with I from 1 to N, such as 2/4, found '{}'", text));
    return {static_cast<int>(index), static_cast<int>(count)};
}

bool Selection::matches(std::string_view name) const {
    return filters.empty() ||
           std::ranges::any_of(filters, [&](const std::string& filter) { return matches_glob(name, filter); });
}

bool Selection::chooses(const Case& item, const HasPictures& has_pictures) const {
    const auto is_match = [&](const std::string& filter) { return may_match(item, filter, has_pictures); };
    const auto is_tagged = [&](const std::string& tag) { return std::ranges::count(item.tags, tag) > 0; };
    return (filters.empty() || std::ranges::any_of(filters, is_match)) &&
           (tags.empty() || std::ranges::any_of(tags, is_tagged)) && std::ranges::none_of(skipped_tags, is_tagged);
}

bool may_match(const Case& item, std::string_view filter, const HasPictures& has_pictures) {
    // The tests of a broken file are not known either.
    if (item.fault || !item.command.empty())
        for (size_t end = 1; end <= filter.size(); ++end)
            if (matches_glob(item.name + '/', filter.substr(0, end)) &&
                (filter[end - 1] == '/' || item.fault || (has_pictures && has_pictures(item))))
                return true;
    return matches_glob(item.name, filter);
}

std::vector<const Case*> select_cases(const Suite& suite, const Selection& selection, const HasPictures& has_pictures) {
    refuse_unmatched_choices(suite, selection, has_pictures);
    std::vector<const Case*> chosen;
    for (const Case& item : suite.cases)
        if (selection.chooses(item, has_pictures)) chosen.push_back(&item);
    if (chosen.empty()) throw InputError(suite.name, "the filters and tags together leave no case");
    return chosen;
}

std::vector<const Case*> take_shard(const std::vector<const Case*>& cases, Shard shard) {
    std::vector<const Case*> taken;
    for (auto i = static_cast<size_t>(shard.index - 1); i < cases.size(); i += static_cast<size_t>(shard.count))
        taken.push_back(cases[i]);
    return taken;
}

} // namespace frameproof
