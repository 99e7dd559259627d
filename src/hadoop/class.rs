//! The Writable classes that can be decoded from their name alone.

use std::fmt;

macro_rules! classes {
    ($($class:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Class {
            $($class,)*
        }

        impl Class {
            /// The name with its package, as files spell it.
            pub(super) const fn name(self) -> &'static str {
                match self {
                    $(Self::$class => concat!("org.apache.hadoop.io.", $name),)*
                }
            }

            #[inline(always)]
            pub(super) fn from_simple_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$class),)*
                    _ => None,
                }
            }
        }
    };
}

classes! {
    Null = "NullWritable",
    Boolean = "BooleanWritable",
    Byte = "ByteWritable",
    Short = "ShortWritable",
    Int = "IntWritable",
    Long = "LongWritable",
    Float = "FloatWritable",
    Double = "DoubleWritable",
    VInt = "VIntWritable",
    VLong = "VLongWritable",
    Text = "Text",
    Utf8 = "UTF8",
    Bytes = "BytesWritable",
    Md5Hash = "MD5Hash",
    Map = "MapWritable",
    SortedMap = "SortedMapWritable",
}

impl Class {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        Self::from_simple_name(name.strip_prefix("org.apache.hadoop.io.")?)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
