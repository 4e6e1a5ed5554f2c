import textwrap

import pytest

from recommender.errors import ProfileError
from recommender.profile import Profile, load_profile


@pytest.fixture
def load(tmp_path):
    """Load text or bytes as me.yaml, and hold every result to the round trip through JSON."""

    def load(content):
        file = tmp_path / "me.yaml"
        file.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        profile = load_profile(file)
        assert Profile.model_validate(profile.model_dump(mode="json")) == profile
        return profile

    return load


@pytest.fixture
def problems(load, tmp_path):
    """The problems of a wrong profile, without the folder in their file names."""

    def problems(content):
        with pytest.raises(ProfileError) as caught:
            load(content)
        return [problem.replace(f"{tmp_path}/", "") for problem in caught.value.problems]

    return problems
