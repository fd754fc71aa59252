import pytest
import systems


@pytest.fixture(scope="session")
def compiler(tmp_path_factory):
    compiler = systems.CrossCompiler(tmp_path_factory.mktemp("requests"))
    yield compiler
    compiler.closed.set()


@pytest.fixture(scope="session")
def caches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("caches") / "用户 一"
    folder.mkdir()
    return folder


@pytest.fixture
def windows(tmp_path, caches, compiler):
    (folder := tmp_path / "windows/我的 游戏").mkdir(parents=True)
    return systems.windows(folder, caches / "windows", compiler)


@pytest.fixture
def linux(tmp_path, caches):
    (folder := tmp_path / "linux/我的 游戏").mkdir(parents=True)
    return systems.linux(folder, caches / "linux")
