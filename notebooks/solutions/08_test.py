def assert_good_run(run):
    results = [seen for step in run.steps for seen in step.observations if not seen.error]
    assert run.stop_reason == "answered"
    assert any(seen.call.name == "price_of" for seen in results)
    assert "28.20" in run.answer
