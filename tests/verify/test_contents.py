from torchcompat.verify import contents


def test_only_what_the_project_uses_and_is_installed_from_an_index(tmp_path, monkeypatch):
    for name, origin in (("indexed", []), ("private", ["direct_url.json"])):
        folder = tmp_path / "site-packages" / f"{name}_library-1.0.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text(f"Name: {name}-library\nVersion: 1.0\n")
        for file in ("top_level.txt", *origin):
            (folder / file).write_text(name)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    contents._providers.cache_clear()
    project = tmp_path / "project"
    project.mkdir()
    (project / "requirements.txt").write_text("--index-url elsewhere\nPyYAML==5.1\ntensorflow==1.12.0\n")
    (project / "main.py").write_text("import os, numpy, yaml, own, indexed, private, unheard_of")
    (project / "own.py").write_text("")
    assert contents.libraries_for(project / "main.py") == {"numpy": "", "PyYAML": "5.1", "indexed-library": ""}
