import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { blueprint, layered, scripted, shop } from "./support/blueprints.js";
import { zip } from "./support/daemon.js";
import { browserTest } from "./support/fixture.js";

const pick = (page, name, buffer) =>
  page
    .getByLabel("Choose a file")
    .setInputFiles({ name, buffer, mimeType: "application/octet-stream" });

browserTest(
  "a blueprint is uploaded, deployed from its form and seen to come up",
  async ({ daemon, page, open, button, link, see }) => {
    writeFileSync(join(daemon.folder, "hold"), "");
    await open("deployments");
    await link("Upload a blueprint").click();
    await page.evaluate(() => (window.neverReloaded = true));
    await pick(page, "shop.zip", zip(shop(daemon.folder)));
    await button("Upload").click();
    await see("input 'size' is never used");
    await link("Deploy it").click();

    assert.equal(await page.getByLabel("size").inputValue(), "large");
    assert.equal(await page.getByLabel("password").inputValue(), "");
    await page.getByLabel("greeting").fill("007");
    await page.getByLabel("port").fill("8080");
    await page.getByLabel("debug").selectOption("true");
    await page.getByLabel("tags").fill("[1,");
    await button("Deploy").click();
    await see("“tags” is not valid JSON");
    await page.getByLabel("tags").fill('["a"]');
    await button("Deploy").click();

    await button("db, creating").waitFor();
    await button("web, not created").waitFor();
    rmSync(join(daemon.folder, "hold"));
    await button("web, started").click();
    await see("007", page.getByRole("complementary"));
    assert.deepEqual((await daemon.call("GET", "/deployments/shop")).inputs, {
      greeting: "007",
      port: 8080,
      size: "large",
      debug: true,
      tags: ["a"],
      password: "factory-set",
    });

    await link("Outputs and inputs").click();
    assert.equal(
      await link("http://127.0.0.1:8080/shop").getAttribute("href"),
      "http://127.0.0.1:8080/shop",
    );
    await see("••••");
    assert.equal(await page.getByText("factory-set").count(), 0);
    await page.goBack();
    await page.getByRole("complementary", { name: "Node web" }).waitFor();
    assert.equal(await page.evaluate(() => window.neverReloaded), true);
  },
);

browserTest(
  "a wrong blueprint shows its errors in the source",
  async ({ page, open, button, see }) => {
    await open("upload");
    const text = `${blueprint({})["blueprint.yaml"]}node_templates:\n  vm:\n    type: cloudify.nodes.Comptue\n# the line after\n`;
    await pick(page, "wrong.yaml", Buffer.from(text));
    await button("Upload").click();
    await see("did you mean 'cloudify.nodes.Compute'?");
    assert.equal(await page.locator("mark").innerText(), "cloudify.nodes.Comptue");
    await see("# the line after");
  },
);

browserTest(
  "a failed run opens on its cause, and is resumed",
  async ({ daemon, page, open, button, link, see }) => {
    writeFileSync(join(daemon.folder, "broken"), "");
    await daemon.deploy("shop", shop(daemon.folder));
    await open("deployments/shop");
    await button("Install").click();
    await button("db, failed").waitFor();
    await link("See why").click();

    const failure = page.getByRole("region", { name: "Failure" });
    await see(/create failed on db_/, failure);
    await see("2 attempts", failure);
    await see("the disk is on fire", failure.getByRole("log"));
    await page.locator(".lanes .span.failed").nth(1).waitFor();
    assert.equal(await page.locator(".lanes .span.waiting").count(), 1);

    rmSync(join(daemon.folder, "broken"));
    await button("Resume", failure).click();
    await see("2 succeeded");
    await page.locator(".lane.critical").nth(1).waitFor();
    await page.getByLabel("Lines to show").selectOption("output");
    await page.getByLabel("Filter the log").fill("FIRE");
    await page.getByText("making the database").first().waitFor({ state: "detached" });
    assert.equal(await page.getByRole("log").getByText("the disk is on fire").count(), 2);
  },
);

browserTest(
  "an open page tells of a restart, and catches up",
  async ({ daemon, page, open, see }) => {
    writeFileSync(join(daemon.folder, "hold"), "");
    await daemon.deploy("shop", shop(daemon.folder));
    const { id } = await daemon.execute("shop", "install");
    await open(`executions/${id}?level=all`);
    await see("making the database");

    await daemon.kill();
    await see("The connection to the manager is lost");
    await see("making the database");
    rmSync(join(daemon.folder, "hold"));
    await daemon.start();

    await see("'install' workflow execution succeeded");
    await see("2 succeeded");
    assert.equal(await page.getByText("connection to the manager").count(), 0);
    const stored = await daemon.call("GET", `/events?execution_id=${id}`);
    assert.deepEqual(
      await page.locator(".log .message").allTextContents(),
      stored.items.map(({ message }) => message),
    );
  },
);

browserTest(
  "markup in names, logs and outputs stays text",
  async ({ daemon, page, open, button, link, see }) => {
    const markup = "<img src=x onerror=alert(1)>";
    const sections = {
      node_templates: { [markup]: scripted("say.sh") },
      outputs: { trap: { value: `javascript:alert(1) ${markup}` } },
    };
    await daemon.deploy(
      "trap",
      blueprint(sections, { "say.sh": "echo '<script>alert(2)</script><b>bold</b>'; exit 1" }),
      { display_name: markup },
    );
    await daemon.run("trap", "install");
    const noMarkup = async () =>
      assert.equal(
        await page.locator("main :is(img, script, .log b, [href^=javascript])").count(),
        0,
      );

    await open("deployments");
    await link(markup).waitFor();
    await noMarkup();
    await link(markup).click();
    await button(`${markup}, failed`).click();
    await see("<script>alert(2)</script><b>bold</b>");
    await noMarkup();
    await link("Outputs and inputs").click();
    await see(`javascript:alert(1) ${markup}`);
    await noMarkup();
    await link("See why").click();
    await see(
      "<script>alert(2)</script><b>bold</b>",
      page.getByRole("log", { name: "Execution log" }),
    );
    await noMarkup();
  },
);

browserTest(
  "a deployment is cancelled, scaled, healed, updated, uninstalled and deleted",
  async ({ daemon, page, open, button, link, see }) => {
    const dialog = page.getByRole("dialog");
    const settled = async (workflow) => {
      await dialog.waitFor({ state: "detached" });
      const [latest] = (
        await daemon.call("GET", "/executions?deployment_id=shop&_sort=-created_at")
      ).items;
      const { workflow_id, status } = await daemon.call("GET", `/executions/${latest.id}?_wait=60`);
      assert.deepEqual([workflow_id, status], [workflow, "terminated"]);
    };
    writeFileSync(join(daemon.folder, "hold"), "");
    await daemon.deploy("shop", shop(daemon.folder));
    await open("deployments/shop");
    await button("Install").click();
    await button("db, creating").waitFor();
    await button("Cancel").click();
    await dialog.getByLabel("Also kill").check();
    await button("Cancel the execution").click();
    await see("install cancelled");
    rmSync(join(daemon.folder, "hold"));
    await button("Resume").click();

    await button("Scale").click();
    await dialog.getByLabel("scalable_entity_name").fill("web");
    await dialog.getByLabel("delta").fill("2");
    await button("Scale", dialog).click();
    await settled("scale");
    await button("web, started, 3 of 3 started").waitFor();

    await button("Heal").click();
    await button("Heal", dialog).click();
    await settled("heal");

    await link("Update").click();
    await page.getByLabel("greeting").fill("bonjour");
    await button("Preview").click();
    await see("3 instances");
    assert.equal((await daemon.call("GET", "/deployments/shop")).inputs.greeting, "hello");
    await button("Apply the update").click();
    await page.getByLabel("Find a node").waitFor();
    await settled("update");
    assert.equal((await daemon.call("GET", "/deployments/shop")).inputs.greeting, "bonjour");

    await button("Uninstall").click();
    await see("It cannot be undone", dialog);
    await page.keyboard.press("Escape");
    await settled("update");
    await button("Uninstall").click();
    await button("Uninstall", dialog).click();
    await settled("uninstall");
    await button("Delete").click();
    await button("Delete", dialog).click();
    await see("No deployments yet");
  },
);

browserTest(
  "a thousand nodes are bundled, and one of them can be found",
  async ({ daemon, page, open, button }) => {
    await daemon.deploy("big", layered(1000));
    await open("deployments/big");
    await button("n0000 … n0199, not created, 0 of 200 started").waitFor();
    assert.equal(await page.locator(".box").count(), 5);
    await daemon.run("big", "install");
    await button("n0800 … n0999, started, 200 of 200 started").waitFor();
    await page.getByLabel("Find a node").fill("n0512");
    await page.keyboard.press("Enter");
    await button("n0512, started").waitFor();
    await page.getByRole("complementary", { name: "Node n0512" }).waitFor();
    assert.ok((await page.locator(".box").count()) < 60);
  },
);
