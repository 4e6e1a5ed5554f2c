from recommender.store.tables import PageRow


def test_the_inbox_serves_a_figure_itself_and_only_to_those_who_may_see_the_paper(web, clock):
    visitor = web.visitor()
    key = visitor.keys()[0]
    with web.workspace.store.write() as db:
        db.add(PageRow(paper=key, read_at=clock(), image=b"jpeg", caption="Figure 1: <b>Sets"))
    page, path = visitor.get("/").text, f"/papers/{key}/figure.jpg"
    assert f'src="{path}"' in page and "Figure 1: &lt;b&gt;Sets" in page
    assert visitor.get(path).content == b"jpeg"
    assert b"jpeg" not in (web.visitor(name).get(path).content for name in ("two", None))
