"""Windows has no process groups and no SIGHUP. These take their place for the broker."""

import sys

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    EVENT_MODIFY_STATE = 0x0002
    PROCESS_TERMINATE_AND_SET_QUOTA = 0x0101
    EXTENDED_LIMIT_INFORMATION = 9
    KILL_ON_JOB_CLOSE = 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("working_set", ctypes.c_size_t * 2),
            ("processes", wintypes.DWORD),
            ("affinity", ctypes.c_size_t),
            ("classes", wintypes.DWORD * 2),
            ("io", ctypes.c_uint64 * 6),
            ("memory", ctypes.c_size_t * 4),
        )

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    for _opener in (_kernel.CreateJobObjectW, _kernel.OpenProcess, _kernel.OpenEventW):
        _opener.restype = wintypes.HANDLE

    def _checked(result: int | None) -> wintypes.HANDLE:
        if not result:
            raise ctypes.WinError(ctypes.get_last_error())
        return wintypes.HANDLE(result)

    class Job:
        """Ends a process when the job is closed, as Windows closes it when the hub ends in any way."""

        def __init__(self, pid: int) -> None:
            self._handle = _checked(_kernel.CreateJobObjectW(None, None))
            limits = _Limits(flags=KILL_ON_JOB_CLOSE)
            size = ctypes.sizeof(limits)
            _checked(
                _kernel.SetInformationJobObject(
                    self._handle, EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), size
                )
            )
            process = _checked(_kernel.OpenProcess(PROCESS_TERMINATE_AND_SET_QUOTA, False, pid))
            try:
                _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            finally:
                _kernel.CloseHandle(process)

        def close(self) -> None:
            _kernel.CloseHandle(self._handle)

    def ask_to_reload(pid: int) -> None:
        """Set the named event on which Mosquitto waits to read its files again."""
        event = _checked(_kernel.OpenEventW(EVENT_MODIFY_STATE, False, f"mosq{pid}_reload"))
        _kernel.SetEvent(event)
        _kernel.CloseHandle(event)
