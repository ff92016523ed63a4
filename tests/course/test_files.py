from concurrent.futures import ThreadPoolExecutor

from autograder.course.files import write_whole


def test_threads_that_write_in_one_folder_do_not_mix_their_files(tmp_path):
    def write(number):
        write_whole(tmp_path / f"{number}.json", str(number))

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(write, range(600)))
    found = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert found == {f"{number}.json": str(number) for number in range(600)}
