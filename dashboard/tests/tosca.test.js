import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";

import { example } from "./support/blueprints.js";
import { zip } from "./support/daemon.js";
import { browserTest } from "./support/fixture.js";

browserTest(
  "a TOSCA 2.0 template is deployed, shown as written, and runs its own workflow",
  async ({ daemon, page, open, button, link, see }) => {
    const folder = join(daemon.folder, "disks");
    await daemon.call(
      "PUT",
      "/blueprints/shards?application_file_name=service.yaml",
      zip(example("tosca-shards")),
    );
    await open("blueprints/shards");
    await page.getByLabel("folder").fill(folder);
    await page.getByLabel("names").fill('["left", "right"]');
    await page.getByLabel("shard-size").fill("3 GB");
    await button("Deploy").click();

    await button("shard, started, 2 of 2 started").click();
    const panel = page.getByRole("complementary");
    await see("scripts/make_shard.py", panel);
    await see('{"$get_input":["names",{"$node_index":[]}]}', panel);

    await button("Uninstall").waitFor();
    await button("Run a workflow").click();
    await page.getByRole("dialog").getByRole("combobox").selectOption("backup");
    await page.getByText("1 optional parameter").click();
    await page.getByLabel("suffix").fill("monday");
    await button("Run").click();
    await link("Executions").click();
    await link("backup").click();
    await see("2 succeeded");
    const copies = readdirSync(folder, { recursive: true }).filter((file) =>
      file.endsWith("monday"),
    );
    assert.equal(copies.length, 2);

    await link("shards").click();
    await link("Outputs and inputs").click();
    await see("left.shard");
  },
);

browserTest("a TOSCA host holds its nodes", async ({ daemon, open, button, see }) => {
  await daemon.deploy("site", example("tosca-site"));
  await open("deployments/site");
  await see("2 not created");
  await button("page, not created").click();
  await see("playbooks/write_page.yaml");
  await button("Collapse machine").click();
  await button("page, not created").waitFor({ state: "detached" });
});
