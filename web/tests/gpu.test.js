// The choice of backend and the checks on a GPU, with SwiftShader passed off as hardware.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, native, serve, visiting } from "./browser.js";

const setting = {};
before(async () => Object.assign(setting, { site: await serve(), browser: await launch("WebGPU") }));
after(() => setting.browser.close());

/** Has `prepare` run in each worker, before anything else. */
function inWorkers(visitor, prepare) {
  return visitor.context.route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${prepare})();${await response.text()}` });
  });
}

async function assertExact(tab, options) {
  await tab.press("p");
  const { generation, population } = await tab.until(({ playing }) => !playing);
  assert.equal(
    Number(population),
    JSON.parse(native("run", ...options.split(" "), "-g", generation, "--backend", "cpu", "--json")).population,
  );
}

test("a world that keeps the CPU busy has the GPU prepared and tested, and stays exact", () =>
  visiting(setting, async (visitor) => {
    await inWorkers(visitor, () => {
      Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
      const createTexture = GPUDevice.prototype.createTexture;
      GPUDevice.prototype.createTexture = function (descriptor) {
        globalThis.hasAtlas ||= descriptor.label === "atlas";
        return createTexture.call(this, descriptor);
      };
    });
    const tab = await visitor.open("seed=3&rule=B34/S34:T1024,1024&speed=max&zoom=8");
    await tab.eventually(() => tab.page.workers()[0].evaluate(() => globalThis.hasAtlas));
    await assertExact(tab, "--seed 3 --rule B34/S34:T1024,1024");
  }));

test("a GPU that computes wrongly gets no world", () =>
  visiting(setting, async (visitor) => {
    await inWorkers(visitor, () => {
      Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
      const createShaderModule = GPUDevice.prototype.createShaderModule;
      GPUDevice.prototype.createShaderModule = function ({ code, label }) {
        return createShaderModule.call(this, { label, code: code.replace("vec2(0, row)", "vec2(0, row ^ 33)") });
      };
    });
    const tab = await visitor.open("seed=3&rule=B34/S34:T1024,1024&speed=max&zoom=8");
    assert.equal((await tab.untilItSays(/^Running on the CPU/)).device, "CPU");
    await assertExact(tab, "--seed 3 --rule B34/S34:T1024,1024");
  }));

test("a world whose GPU is lost goes on exactly on the CPU", () =>
  visiting(setting, async (visitor) => {
    await inWorkers(visitor, () => {
      const requestDevice = GPUAdapter.prototype.requestDevice;
      GPUAdapter.prototype.requestDevice = async function (descriptor) {
        globalThis.device = await requestDevice.call(this, descriptor);
        return globalThis.device;
      };
    });
    const tab = await visitor.open("seed=3&size=400x400&backend=gpu");
    const { generation } = await tab.until(({ generation, device }) => generation > 20 && device === "WebGPU");
    await tab.page.workers()[0].evaluate(() => globalThis.device.destroy());
    await tab.until((state) => state.device === "CPU" && state.generation > Number(generation) + 20);
    await assertExact(tab, "--seed 3 --size 400x400");
  }));
