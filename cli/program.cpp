#include "cli/program.hpp"

#include "cli/commands/commands.hpp"

namespace tutti::cli {

Command program(Arguments& a) {
  const auto run = [&a](int (*command)(const Arguments&)) {
    return [&a, command] { return command(a); };
  };
  const Option json{"--json", "", &a.json, "Print one JSON value and nothing else"};
  const OptionGroup blueprint{
      "Blueprint",
      {{"PATH", "", &a.path, "A YAML file, a folder or an archive", true},
       {"-n,--main-file", "NAME", &a.main_file, "The main file of a folder or an archive"},
       {"-i,--inputs", "VALUES", &a.inputs, "key=value, inline JSON or YAML, or a file"},
       {"--import-map", "FILE", &a.import_map, "A JSON object from imports to files"},
       {"--offline", "", &a.offline, "Refuse an import that needs the network"}}};
  return {"tutti",
          "Turns a blueprint into running infrastructure, and back.",
          {},
          {},
          {{"validate", "Check a blueprint", run(validate), {{"Options", {json}}, blueprint}},
           {"plan",
            "Show nodes, instances and the order of operations",
            run(plan),
            {{"Options",
              {json,
               {"--dot", "", &a.dot, "Print a graph for Graphviz", false, 0, "--json"},
               {"--deploy", "", &a.deploy, "Bind the inputs first"},
               {"--runtime-only-evaluation", "", &a.runtime_only_evaluation, "Leave functions"}}},
             blueprint}}}};
}

}  // namespace tutti::cli
