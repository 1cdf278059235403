import { expectAccessible, screens } from "./support/accessibility";
import { diverging, example, quickMode, tiny } from "./support/decks";
import { button, deckText, expectState } from "./support/page";
import { expect, test } from "./support/test";
import { open, viewsOf } from "./support/views";

for (const [colorScheme, width] of screens) {
  test.describe(() => {
    test.use({ colorScheme, viewport: { width, height: 900 } });

    test(
      `axe finds no serious violation in any view: ${colorScheme}, ${width} pixels wide`,
      { tag: "@chromium" },
      async ({ page, service }) => {
        const nonlinear = await service.run("nonlinear", tiny());
        const linear = await service.run("linear", example("linear-itg", { MAX_TIME: 8 }));
        const failed = await service.run("a_name_with_no_spaces_".repeat(9), diverging);
        const { id: scan } = await service.scan(
          "a_long_name_".repeat(16),
          quickMode({ MAX_TIME: 8 }),
          { KY: "0.3", Q: "0,2" },
        );
        for (const [name, view] of Object.entries(
          viewsOf({ nonlinear, linear, failed, scan, compared: [nonlinear, linear, failed] }),
        )) {
          await open(page, view);
          await expectAccessible(page, name);
        }

        await page.goto("/new");
        await deckText(page).fill("KY=x\nQ=1\nQ=2\nN_THEAT=8\n");
        await expect(page.locator(".line.error").first()).toBeVisible();
        await expectAccessible(page, "a bad deck");
        await button(page, "Vary a key, to make a scan").click();
        await page.getByLabel("Key", { exact: true }).fill("KY");
        await page.getByLabel("Values").fill("1:2");
        await expect(page.getByRole("alert")).toBeVisible();
        await expectAccessible(page, "a bad scan");
        await button(page, "An earlier job").click();
        await expect(page.getByRole("dialog")).toContainText("nonlinear");
        await expectAccessible(page, "a dialog");
      },
    );
  });
}

test.describe(() => {
  test.use({ serviceFlags: "--auth" });

  test("axe finds no serious violation in the sign-in page", async ({ page }) => {
    await open(page, ["/", "This service needs a token"]);
    await expectAccessible(page, "sign-in");
  });
});

test("a run is submitted with the keyboard alone", async ({ page }) => {
  async function tabTo(name: string) {
    const focused = () => page.evaluate(() => document.activeElement?.textContent);
    for (let presses = 0; presses < 200 && (await focused()) !== name; presses++)
      await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  }
  await open(page, ["/", "No jobs yet"]);
  await tabTo("New run");
  await expect(deckText(page)).toBeVisible();
  await tabTo("linear-itg");
  await expect(page.getByText("The deck is valid.")).toBeVisible();
  await tabTo("Submit");
  await expectState(page, "Succeeded");
});

test("the chosen theme outlasts a reload", async ({ page }) => {
  await page.goto("/");
  await button(page, "Use the dark theme").click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(15, 19, 24)");
});
