from playwright.sync_api import expect


def test_every_benchmarks_axis_has_a_scale_on_a_projector(page, app_address):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"{app_address}/results?tab=Scores")
    for title in ("Usim", "WiC", "CoSimLex-I", "CoSimLex-II", "SCWS"):
        chart = page.locator(".js-plotly-plot").filter(has=page.get_by_text(title, exact=True))
        expect(chart.locator(".xtick text").nth(2)).to_be_visible()
