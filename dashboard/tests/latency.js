// node tests/latency.js: how long a change of state takes from the store to the screen.
import { layered, shop } from "./support/blueprints.js";
import { launchBrowser, logIn, newPage } from "./support/browser.js";
import { Daemon } from "./support/daemon.js";

const CHANGES = 40;

/** In the page: resolves with the time of the frame after the one that first shows `text` in a box. */
function shownAt(text) {
  return new Promise((resolve) => {
    const look = () => {
      if (document.querySelector(`.box [aria-label*="${text}"]`))
        requestAnimationFrame(() => resolve(Date.now()));
      else requestAnimationFrame(look);
    };
    look();
  });
}

async function measure(daemon, page, id) {
  await page.goto(`${daemon.url}/#/default_tenant/deployments/${id}`);
  await page.getByRole("heading", { name: id }).waitFor();
  await page.locator(".box").first().waitFor();
  const [instance] = (await daemon.call("GET", `/node-instances?deployment_id=${id}&_size=1`))
    .items;
  const delays = [];
  for (let change = 0; change < CHANGES; change++) {
    const state = change % 2 === 0 ? "creating" : "configuring";
    const shown = page.evaluate(shownAt, state);
    const sent = Date.now();
    await daemon.call("PATCH", `/node-instances/${instance.id}?force=true`, { version: 0, state });
    delays.push((await shown) - sent);
  }
  delays.sort((a, b) => a - b);
  console.log(
    `${id}: median ${delays[CHANGES / 2]} ms, slowest ${delays.at(-1)} ms of ${CHANGES} changes`,
  );
}

const daemon = await new Daemon().start();
const browser = await launchBrowser();
try {
  await daemon.deploy("three-nodes", shop(daemon.folder));
  await daemon.deploy("thousand-nodes", layered(1000));
  const page = await newPage(browser);
  await logIn(page, daemon.url);
  await measure(daemon, page, "three-nodes");
  await measure(daemon, page, "thousand-nodes");
} finally {
  await browser.close();
  await daemon.close();
}
