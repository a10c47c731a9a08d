import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

import axe from "axe-core";

import { blueprint, shop } from "./support/blueprints.js";
import { zip } from "./support/daemon.js";
import { browserTest } from "./support/fixture.js";

const ONE_NODE = blueprint({ node_templates: { only: { type: "cloudify.nodes.Root" } } });

async function failedShop(daemon) {
  writeFileSync(join(daemon.folder, "broken"), "");
  await daemon.deploy("shop", shop(daemon.folder), { labels: [{ env: "prod" }] });
  await daemon.call("PUT", "/secrets/token", { value: "hush" });
  return daemon.run("shop", "install");
}

/** Visits every view, and calls `check` once each has its content. */
async function everyView({ daemon, page, see }, execution, check) {
  const views = {
    deployments: "failed",
    "deployments/shop?node=db": "the disk is on fire",
    "deployments/shop/executions": "create_deployment_environment",
    "deployments/shop/outputs": "What the page says",
    "deployments/shop/update": "shop",
    [`executions/${execution.id}`]: "Last output",
    blueprints: "shop",
    "blueprints/shop": /Inputs|cannot/,
    upload: /Drop a zip|cannot/,
    secrets: "token",
    managers: "active",
  };
  for (const [route, text] of Object.entries(views)) {
    await page.goto(`${daemon.url}/#/default_tenant/nowhere`);
    await see("There is no such page");
    await page.goto(`${daemon.url}/#/default_tenant/${route}`);
    await see(text, page.getByRole("main"));
    await check(route);
  }
}

browserTest(
  "logging in gives a cookie that scripts cannot read or forms misuse",
  async ({ daemon, page, open, button, see }) => {
    await page.goto(daemon.url);
    await page.getByLabel("User name").fill("admin");
    await page.getByLabel("Password").fill("wrong");
    await button("Log in").click();
    await page.getByRole("alert").waitFor();

    await open("secrets");
    await see("No secrets yet");
    const [cookie] = await page.context().cookies();
    assert.deepEqual([cookie.httpOnly, cookie.sameSite], [true, "Strict"]);
    const withoutToken = () =>
      fetch("api/v3.1/secrets/x", {
        method: "PUT",
        headers: { "Content-Type": "application/json" },
        body: '{"value": "y"}',
      }).then(({ status }) => status);
    assert.equal(await page.evaluate(withoutToken), 403);

    await page.reload();
    await button("Log out").click();
    await button("Log in").waitFor();
    await page.reload();
    await button("Log in").waitFor();
  },
);

browserTest("the page is small, and may load nothing from elsewhere", async ({ daemon }) => {
  const policy = (await fetch(daemon.url)).headers.get("content-security-policy");
  assert.match(policy, /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|http|\*/);
  const script = await fetch(`${daemon.url}/dashboard.js`);
  assert.equal(script.status, 200);
  assert.ok(gzipSync(await script.arrayBuffer()).length < 300_000);
});

browserTest(
  "the overview puts failures first, searches, filters and pages",
  async ({ daemon, page, open, button, link, see }) => {
    await failedShop(daemon);
    await daemon.call("PUT", "/blueprints/one", zip(ONE_NODE));
    for (let number = 10; number < 40; number++)
      await daemon.call("PUT", `/deployments/d${number}`, { blueprint_id: "one" });
    const names = () => page.locator("tbody th a").allTextContents();
    await open("deployments");
    await see("Page 1 of 2");
    assert.deepEqual((await names()).slice(0, 2), ["shop", "d39"]);
    await button("Next").click();
    await link("d10").waitFor();
    await page.goBack();
    await button("env:prod").click();
    await link("d39").waitFor({ state: "detached" });
    assert.deepEqual(await names(), ["shop"]);
    await button("Stop filtering by env:prod").click();
    await page.getByLabel("Search deployments").fill("D17");
    await link("shop").waitFor({ state: "detached" });
    await link("d17").waitFor();
    await daemon.run("d17", "install");
    await page.getByText("installed", { exact: true }).waitFor();
    assert.deepEqual(await names(), ["d17"]);
  },
);

browserTest(
  "secrets are made, shown on request, changed and deleted",
  async ({ daemon, page, open, button, see }) => {
    const dialog = page.getByRole("dialog");
    await open("secrets");
    await button("New secret").click();
    await dialog.getByLabel("Key").fill("api_key");
    await dialog.getByLabel("Value").fill("first");
    await button("Save").click();
    await button("Show").click();
    await see("first");
    await button("Change").click();
    await dialog.getByLabel("Value").fill("second");
    await button("Save").click();
    await dialog.waitFor({ state: "detached" });
    assert.equal((await daemon.call("GET", "/secrets/api_key")).value, "second");
    await button("Delete").click();
    await button("Delete", dialog).click();
    await see("No secrets yet");
  },
);

browserTest(
  "a viewer has no button that changes anything, but can switch to a tenant where they may",
  async (tools) => {
    const { daemon, page, open, link, see } = tools;
    const execution = await failedShop(daemon);
    await daemon.call("POST", "/tenants/lab");
    await daemon.call("PUT", "/users", { username: "reader", password: "reader-password" });
    await daemon.call("PUT", "/tenants/users", {
      tenant_name: "default_tenant",
      username: "reader",
      role: "viewer",
    });
    await daemon.call("PUT", "/tenants/users", {
      tenant_name: "lab",
      username: "reader",
      role: "user",
    });
    await open("deployments", "reader", "reader-password");
    const changing =
      /^(New|Upload|Deploy$|Delete|Install|Uninstall|Scale|Heal|Run|Update|Preview|Resume|Cancel|Change|Choose)/;
    await everyView(tools, execution, async (route) => {
      const controls = await page.locator("main :is(button, a, .button)").allTextContents();
      assert.deepEqual(
        controls.filter((text) => changing.test(text)),
        [],
        route,
      );
    });
    await link("Deployments").click();
    await page.getByLabel("Tenant").selectOption("lab");
    await see("No deployments yet");
    await link("Upload a blueprint").waitFor();
  },
);

for (const [name, options] of Object.entries({
  "light, on a desk": { colorScheme: "light" },
  "dark, on a phone": { colorScheme: "dark", viewport: { width: 375, height: 740 } },
})) {
  browserTest(
    `every view fits and meets WCAG AA: ${name}`,
    async (tools) => {
      const { daemon, page, open } = tools;
      const execution = await failedShop(daemon);
      await open("deployments");
      await page.evaluate(axe.source);
      await everyView(tools, execution, async (route) => {
        const { violations } = await page.evaluate(() =>
          window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"], preload: false }),
        );
        assert.deepEqual(
          violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          [],
          route,
        );
        assert.ok(
          await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
          `${route} is too wide`,
        );
      });
    },
    options,
  );
}

browserTest("the graph is used by keyboard alone", async ({ daemon, page, open, button }) => {
  await daemon.deploy("shop", shop(daemon.folder));
  await open("deployments/shop");
  await button("Collapse vm").press("Enter");
  await button("db, not created").waitFor({ state: "detached" });
  const view = () => page.locator(".graph > svg > g").getAttribute("transform");
  const before = await view();
  await page.keyboard.press("ArrowLeft");
  assert.notEqual(await view(), before);
  await button("web, not created").press("Enter");
  await button("Close the node").press("Escape");
  await page.getByRole("complementary").waitFor({ state: "detached" });
});

browserTest(
  "a page past a list's end does not call the list empty",
  async ({ daemon, open, button, see }) => {
    await daemon.call("PUT", "/secrets/only", { value: "one" });
    await open("secrets?page=2");
    await see("The list ends before this page");
    await button("Previous").click();
    await see("only");
  },
);
