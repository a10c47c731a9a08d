import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { launchBrowser, logIn, newPage } from "./browser.js";
import { Daemon } from "./daemon.js";

let browser;
before(async () => (browser = await launchBrowser()));
after(() => browser.close());

/** A test with a daemon and a page of its own. Any exception in the page fails it. */
export function browserTest(name, body, pageOptions) {
  test(name, async () => {
    const daemon = await new Daemon().start();
    const page = await newPage(browser, pageOptions);
    const named =
      (role) =>
      (name, within = page) =>
        within.getByRole(role, { name, exact: true });
    try {
      await body({
        daemon,
        page,
        button: named("button"),
        link: named("link"),
        see: (text, within = page) => within.getByText(text).first().waitFor(),
        open: (route, ...credentials) =>
          logIn(page, `${daemon.url}/#/default_tenant/${route}`, ...credentials),
      });
      assert.deepEqual(page.faults, []);
    } catch (error) {
      error.message += `\nThe page says:\n${await page.locator("body").innerText()}\n${page.faults.join("\n")}`;
      throw error;
    } finally {
      await page.context().close();
      await daemon.close();
    }
  });
}
