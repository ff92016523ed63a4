import grimp


def test_no_two_files_import_each_other():
    """An import inside a function counts, and so does one under TYPE_CHECKING."""
    graph = grimp.build_graph("autograder", cache_dir=None)
    pairs = [
        (module, other)
        for module in sorted(graph.modules)
        for other in graph.find_modules_directly_imported_by(module)
        if module < other and graph.direct_import_exists(importer=other, imported=module)
    ]
    assert "autograder.cli" in graph.modules
    assert pairs == []
