"""The headers that come with a compiler or an operating system."""

_CPP = """
    algorithm any array atomic barrier bit bitset cassert ccomplex cctype cerrno cfenv cfloat charconv chrono cinttypes
    ciso646 climits clocale cmath codecvt compare complex concepts condition_variable coroutine csetjmp csignal
    cstdalign cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctgmath ctime cuchar cwchar cwctype debugging
    deque exception execution expected filesystem flat_map flat_set format forward_list fstream functional future
    generator initializer_list inplace_vector iomanip ios iosfwd iostream istream iterator latch limits linalg list
    locale map mdspan memory memory_resource mutex new numbers numeric optional ostream print queue random ranges ratio
    regex scoped_allocator semaphore set shared_mutex simd source_location span spanstream sstream stack stacktrace
    stdexcept stdfloat stop_token streambuf string string_view strstream syncstream system_error thread tuple
    type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector version
"""
_C_AND_POSIX = """
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic
    stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype
    aio arpa/inet cpio dirent dlfcn endian fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen libintl monetary
    mqueue ndbm net/if netdb netinet/in netinet/tcp nl_types poll pthread pwd regex sched search semaphore spawn strings
    sys/ipc sys/mman sys/msg sys/resource sys/select sys/sem sys/shm sys/socket sys/stat sys/statvfs sys/time sys/times
    sys/types sys/uio sys/un sys/utsname sys/wait syslog tar termios ulimit unistd utime utmpx wordexp
"""
_PLATFORMS = """
    alloca ar argp byteswap crypt elf err error execinfo features fts getopt ifaddrs libutil link malloc memory mntent
    paths printf pty resolv shadow syscall sysexits ucontext util utmp values wait
    aliases argz envz fstab gshadow ieee754 lastlog mcheck nss obstack regexp sgtty stab termio ttyent
    arpa/nameser net/ethernet net/if_arp net/if_dl net/route netinet/ip netinet/ip6 netinet/udp
    sys/auxv sys/cdefs sys/endian sys/epoll sys/errno sys/event sys/eventfd sys/fcntl sys/file sys/inotify sys/ioctl
    sys/mount sys/param sys/poll sys/prctl sys/ptrace sys/queue sys/random sys/sendfile sys/signal sys/statfs
    sys/syscall sys/sysctl sys/sysinfo sys/timeb sys/timerfd sys/tree sys/user sys/utime sys/vfs sys/xattr
    linux/errno linux/fs linux/futex linux/if linux/kernel linux/limits linux/netlink linux/types linux/version
    mach/clock mach/mach mach/mach_time dispatch/dispatch os/lock os/log objc/runtime android/log jni
    aclapi bcrypt commctrl conio crtdbg dbghelp direct dos intrin io iphlpapi mmsystem mswsock objbase ole2 process
    psapi rpc security share shellapi shlobj shlwapi sspi tchar userenv winbase wincrypt windef windows winerror winnt
    winsock winsock2 winternl winuser ws2tcpip
    comdef excpt guiddef minmax new oleauto sal sddl setupapi strsafe tlhelp32 unknwn windowsx winioctl winreg
    arm_acle arm_neon cpuid cxxabi emmintrin immintrin nmmintrin omp smmintrin tmmintrin unwind x86intrin xmmintrin
"""
STANDARD_HEADERS = frozenset((*_CPP.split(), *(f"{name}.h" for name in _C_AND_POSIX.split())))
"""Those of C, C++ and POSIX."""
_ALL = STANDARD_HEADERS | {f"{name}.h" for name in _PLATFORMS.split()}


def is_system_header(spelling: str) -> bool:
    """Whether it is a header of a standard or of a platform. Windows programs write `<Windows.h>` too."""
    return spelling in _ALL or (spelling.startswith("Win") and spelling.lower() in _ALL)
