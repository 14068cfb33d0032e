<macros>
    <xml name="expect_stage_file" tokens="name,stage" token_dbkey="hg38">
        <output name="@NAME@" ftype="parquet">
            <metadata name="dbkey" value="@DBKEY@"/>
            <assert_contents>
                <has_size min="1000"/>
            </assert_contents>
        </output>
        <assert_command>
            <has_text text="svrank @STAGE@ "/>
        </assert_command>
    </xml>
    <xml name="expect_fbn1_first" token_dbkey="hg38" token_start="48452562">
        <output name="variants" ftype="tabular">
            <metadata name="dbkey" value="@DBKEY@"/>
            <assert_contents>
                <has_n_columns n="47"/>
                <has_line_matching expression="1\t.*\t@START@\t.*\tranked\t\tFBN1\texonic\t.*"/>
                <yield/>
            </assert_contents>
        </output>
        <output name="html_report" ftype="html">
            <metadata name="dbkey" value="@DBKEY@"/>
            <assert_contents>
                <has_text text="FBN1"/>
            </assert_contents>
        </output>
    </xml>
</macros>
